#include "capture/wpl-recording-folder.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/mman.h>

#include "capture/wpl-installation.h"
#include "io/recording/wpl-recording-format.h"
#include "io/regions/wpl-region-config.h"
#include "model/wpl-text.h"

/* Read by the Python runtime's plan.py. */
#define PLAN "plan"
#define MAX_NAME_IN_PATH 64

struct _WplRecordingFolder
{
  char *path;
  gboolean was_made;
  WplManifest *manifest;
  WplControl *control;
};

static gboolean
fail_with_errno (WplRecordingFolder *self, int code, GError **error)
{
  g_autofree char *shown = wpl_text_printable (self->path, 0);
  const char *cause = code == ENOTEMPTY
                          ? _ ("It is not empty, and a recording never overwrites anything")
                          : g_strerror (code);

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), _ ("Cannot record into “%s”: %s"),
               shown, cause);
  return FALSE;
}

static gboolean
use_chosen_folder (WplRecordingFolder *self, const char *output, GError **error)
{
  g_autoptr (GDir) dir = NULL;

  self->path = g_canonicalize_filename (output, NULL);
  self->was_made = !g_file_test (self->path, G_FILE_TEST_EXISTS);
  if (g_mkdir_with_parents (self->path, 0777) != 0)
    return fail_with_errno (self, errno, error);

  dir = g_dir_open (self->path, 0, error);
  return dir != NULL && (g_dir_read_name (dir) == NULL || fail_with_errno (self, ENOTEMPTY, error));
}

char *
wpl_recording_folder_dup_default_parent (void)
{
  return g_build_filename (g_get_user_data_dir (), "warpline", "recordings", NULL);
}

static gboolean
make_default_folder (WplRecordingFolder *self, GDateTime *now, GError **error)
{
  g_autofree char *parent = wpl_recording_folder_dup_default_parent ();
  g_autofree char *time = g_date_time_format (now, "%Y%m%d-%H%M%S");
  g_autofree char *name = g_strcanon (g_strndup (self->manifest->name, MAX_NAME_IN_PATH),
                                      G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-", '_');
  g_autofree char *base = g_strdup_printf ("%s/%s-%s", parent, time, name);

  self->path = g_strdup (base);
  self->was_made = TRUE;
  if (g_mkdir_with_parents (parent, 0700) != 0)
    return fail_with_errno (self, errno, error);

  for (guint copy = 2; g_mkdir (self->path, 0777) != 0; copy++)
    {
      if (errno != EEXIST)
        return fail_with_errno (self, errno, error);
      g_free (self->path);
      self->path = g_strdup_printf ("%s-%u", base, copy);
    }
  return TRUE;
}

/* Making this file claims the folder; mapping it proves that the collectors can map theirs. */
static gboolean
map_control (WplRecordingFolder *self, GError **error)
{
  g_autofree char *path = g_build_filename (self->path, WPL_RECORDING_CONTROL, NULL);
  int fd = open (path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  void *mapping = MAP_FAILED;
  int code;

  if (fd < 0)
    return fail_with_errno (self, errno == EEXIST ? ENOTEMPTY : errno, error);

  code = posix_fallocate (fd, 0, sizeof (WplControl));
  if (code == 0 && (mapping = mmap (NULL, sizeof (WplControl), PROT_READ | PROT_WRITE, MAP_SHARED,
                                    fd, 0)) == MAP_FAILED)
    code = errno;
  close (fd);

  if (code != 0)
    {
      wpl_recording_folder_discard (self);
      return fail_with_errno (self, code, error);
    }
  self->control = mapping;
  return TRUE;
}

static gboolean
write_plan (WplRecordingFolder *self, const GPtrArray *regions, GError **error)
{
  g_autofree char *path = g_build_filename (self->path, PLAN, NULL);
  g_autoptr (GString) plan = g_string_new (NULL);

  for (guint i = 0; i < regions->len; i++)
    {
      const WplRegion *region = regions->pdata[i];
      GStatBuf status;
      gboolean is_lost = region->is_lost || g_stat (region->path, &status) != 0;

      *wpl_manifest_add_region (self->manifest) = (WplManifestRegion){
        g_strdup (region->id), g_strdup (region->path), g_strdup (region->function),
        region->lines.first,   region->lines.last,      is_lost,
      };
      if (is_lost)
        continue;
      g_string_append_printf (plan, "%u %u %u %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s", i,
                              region->lines.first, region->lines.last, (gint64) status.st_size,
                              status.st_mtim.tv_sec * WPL_SECOND + status.st_mtim.tv_nsec,
                              region->path);
      g_string_append_c (plan, '\0');
    }
  return g_file_set_contents (path, plan->str, plan->len, error);
}

static WplManifest *
describe (const WplCaptureOptions *options, GDateTime *now)
{
  WplManifest *manifest = wpl_manifest_new ();

  manifest->name = wpl_capture_options_dup_name (options);
  manifest->command = g_strdupv (options->command);
  manifest->directory =
      g_canonicalize_filename (options->directory != NULL ? options->directory : ".", NULL);
  manifest->workspace = g_canonicalize_filename (options->workspace, NULL);
  manifest->host = g_strdup (g_get_host_name ());
  manifest->created = g_date_time_format_iso8601 (now);
  manifest->has_gpu_driver = wpl_machine_has_gpu_driver ();
  return manifest;
}

WplRecordingFolder *
wpl_recording_folder_create (const WplCaptureOptions *options, GError **error)
{
  g_autoptr (WplRegionConfig) config = wpl_region_config_load (
      &(WplProfile){ options->workspace, options->profile, options->profile_type }, error);
  g_autoptr (WplRecordingFolder) self = g_new0 (WplRecordingFolder, 1);
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();

  self->manifest = describe (options, now);
  if (config == NULL ||
      !(options->output != NULL ? use_chosen_folder (self, options->output, error)
                                : make_default_folder (self, now, error)) ||
      !map_control (self, error))
    return NULL;

  if (!write_plan (self, wpl_region_config_get_regions (config), error))
    {
      wpl_recording_folder_discard (self);
      return NULL;
    }
  return g_steal_pointer (&self);
}

void
wpl_recording_folder_free (WplRecordingFolder *self)
{
  if (self->control != NULL)
    munmap (self->control, sizeof *self->control);
  wpl_manifest_free (self->manifest);
  g_free (self->path);
  g_free (self);
}

const char *
wpl_recording_folder_get_path (WplRecordingFolder *self)
{
  return self->path;
}

WplManifest *
wpl_recording_folder_get_manifest (WplRecordingFolder *self)
{
  return self->manifest;
}

gboolean
wpl_recording_folder_publish (WplRecordingFolder *self, GError **error)
{
  __atomic_store_n (&self->control->start, self->manifest->window.start, __ATOMIC_RELAXED);
  __atomic_store_n (&self->control->stop, self->manifest->window.end, __ATOMIC_RELAXED);
  return wpl_manifest_save (self->manifest, self->path, error);
}

static void
remove_file (WplRecordingFolder *self, const char *name)
{
  g_autofree char *path = g_build_filename (self->path, name, NULL);

  g_unlink (path);
}

gboolean
wpl_recording_folder_close (WplRecordingFolder *self, GError **error)
{
  remove_file (self, WPL_RECORDING_CONTROL);
  remove_file (self, PLAN);
  return wpl_recording_folder_publish (self, error);
}

void
wpl_recording_folder_discard (WplRecordingFolder *self)
{
  remove_file (self, WPL_RECORDING_CONTROL);
  remove_file (self, PLAN);
  remove_file (self, WPL_RECORDING_MANIFEST);
  remove_file (self, WPL_RECORDING_OUTPUT);
  if (self->was_made)
    g_rmdir (self->path);
}
