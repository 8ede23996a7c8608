#include "io/regions/wpl-region-config.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/file.h>
#include <unistd.h>

#include "io/regions/wpl-region-entry.h"
#include "io/regions/wpl-region-target.h"
#include "io/wpl-json-tree.h"
#include "io/wpl-path.h"
#include "model/wpl-error.h"
#include "model/wpl-text.h"

#define DEFAULT_NAME ".default"
#define ENTRIES_KEY "func_line_range_wrappings"
#define VERSION_KEY "warpline_version"
#define VERSION 1

struct _WplRegionConfig
{
  char *workspace;
  char *type;
  char *path;
  int lock;
  JsonObject *root;
  GPtrArray *regions;
  GHashTable *entries; /* region to its object in root */
};

static const char *
or_default (const char *name)
{
  return name != NULL ? name : DEFAULT_NAME;
}

char *
wpl_profile_dup_config_path (const WplProfile *profile)
{
  return g_build_filename (profile->workspace, ".cache", "ncompass", "profiles",
                           or_default (profile->name), or_default (profile->type), "current",
                           "config.json", NULL);
}

static gboolean
check_folder_name (const char *name, GError **error)
{
  g_autofree char *shown = wpl_text_printable (name, 0);

  if (*name != '\0' && strchr (name, '/') == NULL && !g_str_equal (name, ".") &&
      !g_str_equal (name, ".."))
    return TRUE;
  g_set_error (error, WPL_ERROR, WPL_ERROR_BAD_OPTION,
               _ ("“%s” cannot name a profile or its type: it must be usable as a folder’s name"),
               shown);
  return FALSE;
}

void
wpl_region_config_free (WplRegionConfig *self)
{
  if (self->lock >= 0)
    close (self->lock);
  g_free (self->workspace);
  g_free (self->type);
  g_free (self->path);
  g_clear_pointer (&self->root, json_object_unref);
  g_ptr_array_unref (self->regions);
  g_hash_table_unref (self->entries);
  g_free (self);
}

static int
compare_regions (gconstpointer a_item, gconstpointer b_item)
{
  const WplRegion *a = *(WplRegion *const *) a_item;
  const WplRegion *b = *(WplRegion *const *) b_item;
  int order = strcmp (a->path, b->path);

  if (order == 0)
    order = (int) a->lines.first - (int) b->lines.first;
  return order != 0 ? order : (int) b->lines.last - (int) a->lines.last;
}

static void
adopt (WplRegionConfig *self, WplRegion *region, JsonObject *entry)
{
  g_ptr_array_add (self->regions, region);
  g_hash_table_insert (self->entries, region, entry);
}

static gboolean
has_wrong_type (JsonObject *object, const char *key, JsonNodeType type)
{
  JsonNode *node = json_object_get_member (object, key);

  return node != NULL && !JSON_NODE_HOLDS_NULL (node) && !JSON_NODE_HOLDS (node, type);
}

static gboolean
read_target (WplRegionConfig *self, JsonObject *target, const char *module, GError **error)
{
  JsonArray *entries = wpl_json_tree_get_array (target, ENTRIES_KEY);
  g_autofree char *path = wpl_region_target_dup_path (target, module, self->workspace);
  g_autoptr (WplPythonSource) source =
      wpl_json_tree_count (entries) > 0 ? wpl_python_source_load (path, NULL) : NULL;
  g_autofree char *shown = wpl_text_printable (module, 80);

  if (target == NULL || has_wrong_type (target, ENTRIES_KEY, JSON_NODE_ARRAY))
    {
      g_set_error (error, WPL_ERROR, WPL_ERROR_BAD_CONFIG,
                   _ ("The target “%s” must be an object, and its “%s” a list"), shown,
                   ENTRIES_KEY);
      return FALSE;
    }

  for (guint i = 0; i < wpl_json_tree_count (entries); i++)
    {
      JsonObject *entry = wpl_json_tree_object_at (entries, i);
      WplRegion *region = wpl_region_entry_read (entry, module, path);

      if (region == NULL)
        {
          g_set_error (error, WPL_ERROR, WPL_ERROR_BAD_CONFIG,
                       _ ("Region %u of “%s” needs a “start_line” from 1 on and an “end_line” not "
                          "before it"),
                       i + 1, shown);
          return FALSE;
        }
      /* An entry that was copied by hand brings its id along. */
      while (wpl_region_config_find (self, region->id) != NULL)
        {
          g_autofree char *taken = region->id;

          region->id = wpl_region_id_derive (taken);
        }
      wpl_region_locate (region, source);
      adopt (self, region, entry);
    }
  return TRUE;
}

static gboolean
read_root (WplRegionConfig *self, GError **error)
{
  JsonObject *targets = wpl_json_tree_get_object (self->root, "targets");
  g_autoptr (GList) modules = targets != NULL ? json_object_get_members (targets) : NULL;

  if (wpl_json_tree_get_integer (self->root, VERSION_KEY, VERSION) > VERSION)
    {
      g_set_error_literal (error, WPL_ERROR, WPL_ERROR_TOO_NEW,
                           _ ("It was written by a newer Warpline"));
      return FALSE;
    }
  if (has_wrong_type (self->root, "targets", JSON_NODE_OBJECT))
    {
      g_set_error_literal (error, WPL_ERROR, WPL_ERROR_BAD_CONFIG,
                           _ ("Its “targets” must be an object"));
      return FALSE;
    }
  if (targets == NULL)
    wpl_json_tree_add_object (self->root, "targets");

  for (const GList *module = modules; module != NULL; module = module->next)
    if (!read_target (self, wpl_json_tree_get_object (targets, module->data), module->data, error))
      return FALSE;
  g_ptr_array_sort (self->regions, compare_regions);
  return TRUE;
}

static WplRegionConfig *
open_config (const WplProfile *profile, gboolean is_locked, GError **error)
{
  g_autoptr (WplRegionConfig) self = g_new0 (WplRegionConfig, 1);
  g_autofree char *shown = NULL;

  self->lock = -1;
  self->workspace = wpl_path_resolve (profile->workspace, NULL);
  self->type = g_strdup (or_default (profile->type));
  self->path = wpl_profile_dup_config_path (profile);
  self->regions = g_ptr_array_new_with_free_func ((GDestroyNotify) wpl_region_free);
  self->entries = g_hash_table_new (NULL, NULL);
  if (!check_folder_name (or_default (profile->name), error) ||
      !check_folder_name (self->type, error))
    return NULL;

  if (!g_file_test (self->workspace, G_FILE_TEST_IS_DIR))
    {
      shown = wpl_text_printable (profile->workspace, 0);
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_DIRECTORY,
                   _ ("The workspace “%s” is not a folder"), shown);
      return NULL;
    }

  /* The workspace is what gets locked, since the config is replaced on saving and may not exist.
   * Where the file system has no locks, editing goes ahead without. */
  if (is_locked && (self->lock = open (self->workspace, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) >= 0)
    flock (self->lock, LOCK_EX);

  self->root =
      g_file_test (self->path, G_FILE_TEST_EXISTS)
          ? (is_locked ? wpl_json_tree_load_for_editing : wpl_json_tree_load) (self->path, error)
          : json_object_new ();
  if (self->root == NULL)
    return NULL;
  if (read_root (self, error))
    return g_steal_pointer (&self);

  shown = wpl_text_printable (self->path, 0);
  g_prefix_error (error, _ ("Cannot read “%s”: "), shown);
  return NULL;
}

WplRegionConfig *
wpl_region_config_load (const WplProfile *profile, GError **error)
{
  return open_config (profile, FALSE, error);
}

WplRegionConfig *
wpl_region_config_edit (const WplProfile *profile, GError **error)
{
  return open_config (profile, TRUE, error);
}

gboolean
wpl_region_config_save (WplRegionConfig *self, GError **error)
{
  for (guint i = 0; i < self->regions->len; i++)
    {
      const WplRegion *region = self->regions->pdata[i];

      wpl_region_entry_write (g_hash_table_lookup (self->entries, region), region);
      if (!region->is_lost)
        wpl_region_target_ensure (wpl_json_tree_get_object (self->root, "targets"), region->path,
                                  self->workspace);
    }
  json_object_set_int_member (self->root, VERSION_KEY, VERSION);
  return wpl_json_tree_save (self->root, self->path, error);
}

const GPtrArray *
wpl_region_config_get_regions (WplRegionConfig *self)
{
  return self->regions;
}

WplRegion *
wpl_region_config_find (WplRegionConfig *self, const char *id)
{
  for (guint i = 0; i < self->regions->len; i++)
    if (g_str_equal (((WplRegion *) self->regions->pdata[i])->id, id))
      return self->regions->pdata[i];
  return NULL;
}

WplRegion *
wpl_region_config_find_around (WplRegionConfig *self, const char *path, WplLines lines)
{
  g_autofree char *resolved = wpl_path_resolve (path, NULL);
  WplRegion *found = NULL;

  for (guint i = 0; i < self->regions->len; i++)
    {
      WplRegion *region = self->regions->pdata[i];

      if (g_str_equal (region->path, resolved) && region->lines.first <= lines.first &&
          lines.last <= region->lines.last &&
          (found == NULL ||
           region->lines.last - region->lines.first < found->lines.last - found->lines.first))
        found = region;
    }
  return found;
}

static gboolean
check_is_python (const char *path, WplPythonSource *source, GError **error)
{
  const char *first_line = wpl_python_source_get_line (source, 1);

  if (!g_utf8_validate (path, -1, NULL))
    g_set_error_literal (error, WPL_ERROR, WPL_ERROR_BAD_REGION,
                         _ ("Its path is not UTF-8, which the config cannot hold"));
  else if (g_str_has_suffix (path, ".py") ||
           (g_str_has_prefix (first_line, "#!") && strstr (first_line, "python") != NULL))
    return TRUE;
  else
    g_set_error_literal (
        error, WPL_ERROR, WPL_ERROR_BAD_REGION,
        _ ("Regions work in Python files. In C, C++ and CUDA, mark the code with an NVTX range"));
  return FALSE;
}

static gboolean
crosses (WplLines a, WplLines b)
{
  return a.first < b.first && b.first <= a.last && a.last < b.last;
}

static WplRegion *
add_region (WplRegionConfig *self, const char *path, WplLines lines, GError **error)
{
  g_autoptr (WplPythonSource) source = wpl_python_source_load (path, error);
  g_autofree char *seed = NULL;
  JsonObject *target;
  JsonArray *entries;
  WplRegion *region;

  if (source == NULL || !check_is_python (path, source, error) ||
      !wpl_python_source_snap (source, &lines, error))
    return NULL;

  for (guint i = 0; i < self->regions->len; i++)
    {
      region = self->regions->pdata[i];
      if (region->is_lost || !g_str_equal (region->path, path))
        continue;
      if (region->lines.first == lines.first && region->lines.last == lines.last)
        return region;
      if (crosses (region->lines, lines) || crosses (lines, region->lines))
        {
          g_set_error (error, WPL_ERROR, WPL_ERROR_BAD_REGION,
                       _ ("It would partly overlap the region on lines %u-%u. Regions may nest, "
                          "but not cross"),
                       region->lines.first, region->lines.last);
          return NULL;
        }
    }

  seed = g_uuid_string_random ();
  region = g_new0 (WplRegion, 1);
  region->id = wpl_region_id_derive (seed);
  region->path = g_strdup (path);
  wpl_region_place (region, source, lines);

  target = wpl_region_target_ensure (wpl_json_tree_get_object (self->root, "targets"), path,
                                     self->workspace);
  entries = wpl_json_tree_get_array (target, ENTRIES_KEY);
  adopt (self, region,
         wpl_region_entry_append (entries != NULL ? entries
                                                  : wpl_json_tree_add_array (target, ENTRIES_KEY),
                                  region, self->type));
  g_ptr_array_sort (self->regions, compare_regions);
  return region;
}

WplRegion *
wpl_region_config_add (WplRegionConfig *self, const char *path, WplLines lines, GError **error)
{
  g_autofree char *resolved = wpl_path_resolve (path, NULL);
  const char *relative = wpl_path_inside (resolved, self->workspace);
  g_autofree char *shown = wpl_text_printable (relative != NULL ? relative : resolved, 0);
  WplRegion *region = add_region (self, resolved, lines, error);

  if (region == NULL)
    g_prefix_error (error, _ ("Cannot add a region at %s:%u-%u: "), shown, lines.first, lines.last);
  return region;
}

void
wpl_region_config_remove (WplRegionConfig *self, WplRegion *region)
{
  JsonObject *targets = wpl_json_tree_get_object (self->root, "targets");
  JsonObject *entry = g_hash_table_lookup (self->entries, region);
  g_autoptr (GList) modules = json_object_get_members (targets);

  for (const GList *module = modules; module != NULL; module = module->next)
    {
      JsonObject *target = wpl_json_tree_get_object (targets, module->data);
      JsonArray *entries = wpl_json_tree_get_array (target, ENTRIES_KEY);
      guint index = 0;

      while (index < wpl_json_tree_count (entries) &&
             wpl_json_tree_object_at (entries, index) != entry)
        index++;
      if (index == wpl_json_tree_count (entries))
        continue;

      json_array_remove_element (entries, index);
      /* ncompass imports every target, so one that asks for nothing should not stay. */
      if (json_array_get_length (entries) == 0 && wpl_region_target_count_other_keys (target) == 1)
        {
          g_autofree char *key = g_strdup (module->data);

          json_object_remove_member (targets, key);
        }
      break;
    }

  g_hash_table_remove (self->entries, region);
  g_ptr_array_remove (self->regions, region);
}
