/* How much memory is taken to be spare, on machines that are played by a folder of files. */

#include "io/wpl-memory-limit.h"

static void
put (const char *path, const char *text)
{
  g_autofree char *whole = g_build_filename (g_get_home_dir (), path, NULL);
  g_autofree char *folder = g_path_get_dirname (whole);

  g_mkdir_with_parents (folder, 0700);
  g_assert_true (g_file_set_contents (whole, text, -1, NULL));
}

static guint64
count_spare (void)
{
  return wpl_memory_count_spare (g_get_home_dir ());
}

static void
test_cgroup_v2 (void)
{
  put ("proc/meminfo", "MemTotal: 9000 kB\nMemFree: 1 kB\nMemAvailable:    8000 kB\n");
  put ("proc/self/cgroup", "0::/job/step\n");
  put ("sys/fs/cgroup/job/step/memory.max", "max\n");
  g_assert_cmpuint (count_spare (), ==, 8000 * 1024);

  put ("sys/fs/cgroup/job/memory.max", "5000\n");
  put ("sys/fs/cgroup/job/memory.current", "4000\n");
  put ("sys/fs/cgroup/job/memory.stat", "anon 1000\ninactive_file 2000\nactive_file 500\n");
  g_assert_cmpuint (count_spare (), ==, 3500);

  /* A container sees its own group as the root. */
  put ("sys/fs/cgroup/memory.max", "100\n");
  g_assert_cmpuint (count_spare (), ==, 100);
  put ("sys/fs/cgroup/memory.current", "200\n");
  g_assert_cmpuint (count_spare (), ==, 0);
}

static void
test_cgroup_v1 (void)
{
  g_assert_cmpuint (count_spare (), >, G_MAXUINT64 / 2);

  put ("proc/self/cgroup", "5:cpu:/other\n4:memory:/job\n");
  put ("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  put ("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "5000\n");
  put ("sys/fs/cgroup/memory/job/memory.usage_in_bytes", "4000\n");
  put ("sys/fs/cgroup/memory/job/memory.stat", "inactive_file 1\ntotal_inactive_file 700\n");
  g_assert_cmpuint (count_spare (), ==, 1700);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/memory/cgroup-v2", test_cgroup_v2);
  g_test_add_func ("/memory/cgroup-v1", test_cgroup_v1);
  return g_test_run ();
}
