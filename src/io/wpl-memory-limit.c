#include "io/wpl-memory-limit.h"

#include <glib/gi18n.h>
#include <sys/resource.h>

#include "model/wpl-error.h"
#include "model/wpl-text.h"

#define KIB G_GUINT64_CONSTANT (1024)
#define NO_LIMIT G_MAXUINT64
#define CHECK_MICROSECONDS 4000

/* Sorting and linking take nearly as much again as reading did. */
#define PEAK_PER_BYTE_READ 2

/* Arrays double, and threads reserve heaps, so more address space is taken than memory. */
#define ADDRESSES_PER_BYTE 2
#define ADDRESSES_FOR_THREADS (256 * KIB * KIB)

/* A forecast needs this much to go on, and must exceed the budget this many times. */
#define LEAST_FOR_FORECAST (256 * KIB * KIB)
#define FORECAST_MARGIN 4

/* The number after @key at the start of a line of the file, or @fallback. */
static guint64
read_number (const char *folder, const char *name, const char *key, guint64 fallback)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *text = NULL;
  const char *line = g_file_get_contents (path, &text, NULL, NULL) ? text : NULL;

  while (line != NULL && !g_str_has_prefix (line, key))
    line = strchr (line, '\n') != NULL ? strchr (line, '\n') + 1 : NULL;
  if (line == NULL)
    return fallback;
  line += strlen (key);
  line += strspn (line, " \t");
  return g_ascii_isdigit (*line) ? g_ascii_strtoull (line, NULL, 10) : fallback;
}

static guint64
subtract (guint64 a, guint64 b)
{
  return a > b ? a - b : 0;
}

/* Cached files count as used, but give way. */
static guint64
count_spare_in_group (const char *folder, gboolean is_v2)
{
  guint64 limit =
      read_number (folder, is_v2 ? "memory.max" : "memory.limit_in_bytes", "", NO_LIMIT);

  if (limit > NO_LIMIT / 4)
    return NO_LIMIT;
  return subtract (
      limit,
      subtract (read_number (folder, is_v2 ? "memory.current" : "memory.usage_in_bytes", "", 0),
                read_number (folder, "memory.stat",
                             is_v2 ? "inactive_file " : "total_inactive_file ", 0) +
                    read_number (folder, "memory.stat",
                                 is_v2 ? "active_file " : "total_active_file ", 0)));
}

/* @line is one of /proc/self/cgroup's: "0::/path", or "4:memory:/path" in version 1. */
static guint64
count_spare_in_groups (const char *root, const char *line)
{
  g_auto (GStrv) fields = g_strsplit (line, ":", 3);
  gboolean is_v2 = g_str_has_prefix (line, "0::");
  guint64 spare = NO_LIMIT;

  if (g_strv_length (fields) != 3 || !(is_v2 || g_str_equal (fields[1], "memory")))
    return NO_LIMIT;

  /* Every group above it limits it too. */
  for (char *cut = fields[2] + strlen (fields[2]); cut != NULL; cut = strrchr (fields[2], '/'))
    {
      g_autofree char *folder = NULL;
      guint64 in_group;

      *cut = '\0';
      folder = g_build_filename (root, "sys/fs/cgroup", fields[1], fields[2], NULL);
      in_group = count_spare_in_group (folder, is_v2);
      spare = MIN (spare, in_group);
    }
  return spare;
}

guint64
wpl_memory_count_spare (const char *root)
{
  g_autofree char *path = g_build_filename (root, "proc/self/cgroup", NULL);
  g_autofree char *text = NULL;
  g_auto (GStrv) lines =
      g_strsplit (g_file_get_contents (path, &text, NULL, NULL) ? text : "", "\n", -1);
  guint64 spare = KIB * read_number (root, "proc/meminfo", "MemAvailable:", NO_LIMIT / KIB);

  for (GStrv line = lines; *line != NULL; line++)
    {
      guint64 in_groups = count_spare_in_groups (root, *line);

      spare = MIN (spare, in_groups);
    }
  return spare;
}

static guint64
read_own_size (const char *key)
{
  return KIB * read_number ("/proc/self", "status", key, 0);
}

/* As set by ulimit -v or -d. */
static guint64
apply_ulimit (guint64 spare, int resource, const char *key)
{
  struct rlimit limit;
  guint64 room;

  if (getrlimit (resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
    return spare;
  room = subtract (limit.rlim_cur, read_own_size (key));
  room -= MIN (room / 2, ADDRESSES_FOR_THREADS);
  return MIN (spare, room / ADDRESSES_PER_BYTE);
}

static gboolean
parse_size (const char *text, guint64 *size, GError **error)
{
  g_autofree char *shown = wpl_text_printable (text, 40);
  char *unit;
  double count = g_ascii_strtod (text, &unit);
  char letter = g_ascii_toupper (*unit);

  if (count > 0 && count < 1e9 && (letter == 'M' || letter == 'G') &&
      (unit[1] == '\0' || g_ascii_strcasecmp (unit + 1, "B") == 0))
    {
      *size = (guint64) (count * (letter == 'M' ? 1e6 : 1e9));
      return TRUE;
    }
  g_set_error (error, WPL_ERROR, WPL_ERROR_BAD_OPTION,
               _ ("%s must be a size like 500M or 8G, not “%s”"), WPL_MEMORY_LIMIT_ENV, shown);
  return FALSE;
}

gboolean
wpl_memory_limit_init (WplMemoryLimit *self, GError **error)
{
  const char *chosen = g_getenv (WPL_MEMORY_LIMIT_ENV);

  *self = (WplMemoryLimit){ .resident_at_start = read_own_size ("RssAnon:"),
                            .next_check = g_get_monotonic_time () + CHECK_MICROSECONDS };
  if (chosen != NULL && *chosen != '\0')
    return parse_size (chosen, &self->budget, error);

  self->budget = apply_ulimit (apply_ulimit (wpl_memory_count_spare ("/"), RLIMIT_AS, "VmSize:"),
                               RLIMIT_DATA, "VmData:");
  return TRUE;
}

gboolean
wpl_memory_limit_check (WplMemoryLimit *self, WplProgress *progress, GError **error)
{
  gint64 now = g_get_monotonic_time ();
  g_autofree char *budget = NULL;
  double fraction = progress != NULL ? wpl_progress_get_fraction (progress) : -1;
  guint64 peak;

  if (now < self->next_check)
    return TRUE;
  self->next_check = now + CHECK_MICROSECONDS;

  peak = PEAK_PER_BYTE_READ * subtract (read_own_size ("RssAnon:"), self->resident_at_start);
  if (peak <= self->budget &&
      (fraction < 0 || peak < LEAST_FOR_FORECAST ||
       (double) peak / (fraction + WPL_PROGRESS_STEP) <= FORECAST_MARGIN * (double) self->budget))
    return TRUE;

  budget = g_format_size (self->budget);
  g_set_error (
      error, WPL_ERROR, WPL_ERROR_LIMIT,
      _ ("The trace needs more than the %s of memory that it may take (%s sets another limit)"),
      budget, WPL_MEMORY_LIMIT_ENV);
  return FALSE;
}
