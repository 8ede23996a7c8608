/* Small JSON files, such as configs and manifests, through json-glib.
 * The getters take NULL and tolerate any type, since people edit these files. */

#pragma once

#include <json-glib/json-glib.h>

/* Errors name the file, and the line where there is one. The root must be an object. */
JsonObject *wpl_json_tree_load (const char *path, GError **error);

/* json-glib silently drops comments, repeated keys, unknown escapes and a second document, and
 * garbles some numbers. This refuses a file with any of those, so that it is not saved over. */
JsonObject *wpl_json_tree_load_for_editing (const char *path, GError **error);

/* Replaces the file atomically, and makes its folder if need be. */
gboolean wpl_json_tree_save (JsonObject *root, const char *path, GError **error);

/* NULL, or @fallback, if the member is missing or of another type. */
const char *wpl_json_tree_get_string (JsonObject *object, const char *key);
gint64 wpl_json_tree_get_integer (JsonObject *object, const char *key, gint64 fallback);
gboolean wpl_json_tree_get_boolean (JsonObject *object, const char *key);
JsonObject *wpl_json_tree_get_object (JsonObject *object, const char *key);
JsonArray *wpl_json_tree_get_array (JsonObject *object, const char *key);
JsonObject *wpl_json_tree_object_at (JsonArray *array, guint index);
guint wpl_json_tree_count (JsonArray *array);

/* Leaves the member out for NULL, and replaces bytes that are not UTF-8. */
void wpl_json_tree_set_string (JsonObject *object, const char *key, const char *text);

/* Adds an empty container, replacing any member of that name, and returns it. */
JsonObject *wpl_json_tree_add_object (JsonObject *object, const char *key);
JsonArray *wpl_json_tree_add_array (JsonObject *object, const char *key);
JsonObject *wpl_json_tree_append_object (JsonArray *array);
