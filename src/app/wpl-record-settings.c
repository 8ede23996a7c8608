#include "app/wpl-record-settings.h"

#include "io/wpl-json-tree.h"

#define VERSION 1

static char *
dup_state_path (const char *workspace)
{
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, workspace, -1);

  return g_strdup_printf ("%s/warpline/workspaces/%.16s.json", g_get_user_state_dir (), digest);
}

static char *
dup_text (JsonObject *record, const char *key)
{
  const char *text = wpl_json_tree_get_string (record, key);

  return g_strdup (text != NULL ? text : "");
}

void
wpl_record_settings_load (WplRecordSettings *self, const char *workspace)
{
  g_autofree char *path = dup_state_path (workspace);
  g_autoptr (JsonObject) root = wpl_json_tree_load (path, NULL);
  JsonObject *record = wpl_json_tree_get_object (root, "record");

  *self = (WplRecordSettings){ dup_text (record, "command"), dup_text (record, "warmup"),
                               dup_text (record, "window") };
}

gboolean
wpl_record_settings_save (const WplRecordSettings *self, const char *workspace, GError **error)
{
  g_autofree char *path = dup_state_path (workspace);
  g_autoptr (JsonObject) root = wpl_json_tree_load (path, NULL);
  JsonObject *record;

  if (root == NULL)
    root = json_object_new ();
  if (!json_object_has_member (root, "version"))
    json_object_set_int_member (root, "version", VERSION);
  wpl_json_tree_set_string (root, "workspace", workspace);

  record = wpl_json_tree_get_object (root, "record");
  if (record == NULL)
    record = wpl_json_tree_add_object (root, "record");
  wpl_json_tree_set_string (record, "command", self->command);
  wpl_json_tree_set_string (record, "warmup", self->warmup);
  wpl_json_tree_set_string (record, "window", self->window);
  return wpl_json_tree_save (root, path, error);
}

void
wpl_record_settings_clear (WplRecordSettings *self)
{
  g_clear_pointer (&self->command, g_free);
  g_clear_pointer (&self->warmup, g_free);
  g_clear_pointer (&self->window, g_free);
}
