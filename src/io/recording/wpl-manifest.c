#include "config.h"

#include "io/recording/wpl-manifest.h"

#include <glib/gi18n.h>

#include "io/recording/wpl-recording-format.h"
#include "io/wpl-json-tree.h"
#include "model/wpl-error.h"

#define FORMAT_NAME "warpline-recording"

static void
free_region (gpointer data)
{
  WplManifestRegion *region = data;

  g_free (region->id);
  g_free (region->file);
  g_free (region->function);
  g_free (region);
}

WplManifest *
wpl_manifest_new (void)
{
  WplManifest *self = g_new0 (WplManifest, 1);

  self->regions = g_ptr_array_new_with_free_func (free_region);
  return self;
}

void
wpl_manifest_free (WplManifest *self)
{
  g_free (self->name);
  g_strfreev (self->command);
  g_free (self->directory);
  g_free (self->workspace);
  g_free (self->host);
  g_free (self->created);
  g_ptr_array_unref (self->regions);
  g_free (self);
}

WplManifestRegion *
wpl_manifest_add_region (WplManifest *self)
{
  WplManifestRegion *region = g_new0 (WplManifestRegion, 1);

  g_ptr_array_add (self->regions, region);
  return region;
}

gboolean
wpl_manifest_is_recognized (const char *head)
{
  return g_regex_match_simple ("^\\s*\\{\\s*\"format\"\\s*:\\s*\"" FORMAT_NAME "\"", head,
                               G_REGEX_RAW, 0);
}

static char *
dup_string (JsonObject *object, const char *key)
{
  const char *text = wpl_json_tree_get_string (object, key);

  return g_strdup (text != NULL ? text : "");
}

static gint64
get_bounded (JsonObject *object, const char *key, gint64 fallback, gint64 highest)
{
  gint64 value = wpl_json_tree_get_integer (object, key, fallback);

  return CLAMP (value, 0, highest);
}

static GStrv
read_command (JsonArray *words)
{
  g_autoptr (GStrvBuilder) command = g_strv_builder_new ();

  for (guint i = 0; i < wpl_json_tree_count (words); i++)
    if (json_node_get_value_type (json_array_get_element (words, i)) == G_TYPE_STRING)
      g_strv_builder_add (command, json_array_get_string_element (words, i));
  return g_strv_builder_end (command);
}

static void
read_regions (WplManifest *self, JsonArray *regions)
{
  for (guint i = 0; i < wpl_json_tree_count (regions); i++)
    {
      JsonObject *object = wpl_json_tree_object_at (regions, i);
      WplManifestRegion *region = wpl_manifest_add_region (self);

      region->id = dup_string (object, "id");
      region->file = dup_string (object, "file");
      region->function = dup_string (object, "function");
      region->first_line = get_bounded (object, "first", 0, G_MAXINT);
      region->last_line = get_bounded (object, "last", 0, G_MAXINT);
      region->is_lost = wpl_json_tree_get_boolean (object, "lost");
    }
}

static gboolean
check_format (JsonObject *root, GError **error)
{
  gint64 version = wpl_json_tree_get_integer (root, "version", 0);

  if (g_strcmp0 (wpl_json_tree_get_string (root, "format"), FORMAT_NAME) != 0 || version < 1)
    {
      g_set_error (error, WPL_ERROR, WPL_ERROR_NOT_A_TRACE,
                   _ ("It is not a recording: its %s is not Warpline’s"), WPL_RECORDING_MANIFEST);
      return FALSE;
    }
  if (version > WPL_RECORDING_VERSION)
    {
      g_set_error (error, WPL_ERROR, WPL_ERROR_TOO_NEW,
                   _ ("The recording has format version %ld, and this Warpline reads up to %d. "
                      "Update Warpline to open it"),
                   (long) version, WPL_RECORDING_VERSION);
      return FALSE;
    }
  return TRUE;
}

WplManifest *
wpl_manifest_load (const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename (folder, WPL_RECORDING_MANIFEST, NULL);
  g_autoptr (JsonObject) root = wpl_json_tree_load (path, error);
  WplManifest *self;

  if (root == NULL || !check_format (root, error))
    return NULL;

  self = wpl_manifest_new ();
  self->name = dup_string (root, "name");
  self->command = read_command (wpl_json_tree_get_array (root, "command"));
  self->directory = dup_string (root, "directory");
  self->workspace = dup_string (root, "workspace");
  self->host = dup_string (root, "host");
  self->created = dup_string (root, "created");
  self->has_gpu_driver = wpl_json_tree_get_boolean (root, "gpu_driver");
  self->launch_time = get_bounded (root, "launch_ns", 0, WPL_TIME_MAX);
  self->window.start = get_bounded (root, "window_start_ns", 0, WPL_TIME_MAX);
  self->window.end = get_bounded (root, "window_end_ns", WPL_TIME_MAX, WPL_TIME_MAX);
  self->end_time = get_bounded (root, "end_ns", 0, WPL_TIME_MAX);
  self->exit_status = get_bounded (root, "exit_status", 0, 255);
  self->was_stopped = wpl_json_tree_get_boolean (root, "stopped");
  read_regions (self, wpl_json_tree_get_array (root, "regions"));
  return self;
}

static void
write_regions (const WplManifest *self, JsonArray *regions)
{
  for (guint i = 0; i < self->regions->len; i++)
    {
      const WplManifestRegion *region = self->regions->pdata[i];
      JsonObject *object = wpl_json_tree_append_object (regions);

      wpl_json_tree_set_string (object, "id", region->id);
      wpl_json_tree_set_string (object, "file", region->file);
      wpl_json_tree_set_string (object, "function", region->function);
      json_object_set_int_member (object, "first", region->first_line);
      json_object_set_int_member (object, "last", region->last_line);
      json_object_set_boolean_member (object, "lost", region->is_lost);
    }
}

gboolean
wpl_manifest_save (const WplManifest *self, const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename (folder, WPL_RECORDING_MANIFEST, NULL);
  g_autoptr (JsonObject) root = json_object_new ();
  JsonArray *command;

  json_object_set_string_member (root, "format", FORMAT_NAME);
  json_object_set_int_member (root, "version", WPL_RECORDING_VERSION);
  json_object_set_string_member (root, "warpline", WPL_VERSION);
  wpl_json_tree_set_string (root, "name", self->name);

  command = wpl_json_tree_add_array (root, "command");
  for (GStrv word = self->command; *word != NULL; word++)
    {
      g_autofree char *valid = g_utf8_make_valid (*word, -1);

      json_array_add_string_element (command, valid);
    }

  wpl_json_tree_set_string (root, "directory", self->directory);
  wpl_json_tree_set_string (root, "workspace", self->workspace);
  wpl_json_tree_set_string (root, "host", self->host);
  wpl_json_tree_set_string (root, "created", self->created);
  json_object_set_boolean_member (root, "gpu_driver", self->has_gpu_driver);
  json_object_set_int_member (root, "launch_ns", self->launch_time);
  json_object_set_int_member (root, "window_start_ns", self->window.start);
  if (self->window.end != WPL_TIME_MAX)
    json_object_set_int_member (root, "window_end_ns", self->window.end);
  if (self->end_time != 0)
    {
      json_object_set_int_member (root, "end_ns", self->end_time);
      json_object_set_int_member (root, "exit_status", self->exit_status);
      json_object_set_boolean_member (root, "stopped", self->was_stopped);
    }
  write_regions (self, wpl_json_tree_add_array (root, "regions"));
  return wpl_json_tree_save (root, path, error);
}
