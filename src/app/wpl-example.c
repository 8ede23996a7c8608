#include "app/wpl-example.h"

#include <gio/gio.h>

#include "app/wpl-record-settings.h"
#include "io/regions/wpl-region-config.h"
#include "io/wpl-path.h"

#define RESOURCES "/io/github/warpline/Warpline/examples/"

/* @is_new, if given, tells whether the file had to be made. */
static gboolean
unpack_file (const char *name, const char *path, gboolean *is_new, GError **error)
{
  g_autofree char *resource = g_strconcat (RESOURCES, name, NULL);
  g_autoptr (GBytes) bytes = g_resources_lookup_data (resource, 0, NULL);
  g_autofree char *folder = g_path_get_dirname (path);
  gboolean is_missing = !g_file_test (path, G_FILE_TEST_EXISTS);

  if (is_new != NULL)
    *is_new = is_missing;
  /* If the folder cannot be made, writing into it says why. */
  g_mkdir_with_parents (folder, 0777);
  return !is_missing || g_file_set_contents (path, g_bytes_get_data (bytes, NULL),
                                             (gssize) g_bytes_get_size (bytes), error);
}

static gboolean
unpack_regions (const char *folder, GError **error)
{
  WplProfile profile = { folder };
  g_autofree char *path = wpl_profile_dup_config_path (&profile);
  g_autoptr (WplRegionConfig) config = NULL;
  gboolean is_new;

  if (!unpack_file ("config.json", path, &is_new, error))
    return FALSE;
  /* Saving fills in the absolute paths. */
  return !is_new || ((config = wpl_region_config_edit (&profile, error)) != NULL &&
                     wpl_region_config_save (config, error));
}

static gboolean
preset_command (const char *folder, GError **error)
{
  g_autofree char *resolved = wpl_path_resolve (folder, NULL);
  g_auto (WplRecordSettings) stored = { NULL };

  wpl_record_settings_load (&stored, resolved);
  return *stored.command != '\0' ||
         wpl_record_settings_save (&(WplRecordSettings){ "python3 " WPL_EXAMPLE_SCRIPT, "", "" },
                                   resolved, error);
}

char *
wpl_example_unpack (GError **error)
{
  static const char *const sources[] = { WPL_EXAMPLE_SCRIPT, "data.py" };
  g_autofree char *folder = g_build_filename (g_get_user_data_dir (), "warpline", "example", NULL);

  for (guint i = 0; i < G_N_ELEMENTS (sources); i++)
    {
      g_autofree char *path = g_build_filename (folder, sources[i], NULL);

      if (!unpack_file (sources[i], path, NULL, error))
        return NULL;
    }
  return unpack_regions (folder, error) && preset_command (folder, error)
             ? g_steal_pointer (&folder)
             : NULL;
}
