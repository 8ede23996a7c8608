#include "io/regions/wpl-region-entry.h"

#include "io/wpl-json-tree.h"
#include "io/wpl-region-name.h"

#define ID_LENGTH 12

char *
wpl_region_id_derive (const char *seed)
{
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, seed, -1);

  return g_strndup (digest, ID_LENGTH);
}

WplRegion *
wpl_region_entry_read (JsonObject *entry, const char *module, const char *path)
{
  gint64 first = wpl_json_tree_get_integer (entry, "start_line", 0);
  gint64 last = wpl_json_tree_get_integer (entry, "end_line", 0);
  const char *function = wpl_json_tree_get_string (entry, "function");
  WplRegion *region;

  if (first < 1 || last < first || last > G_MAXINT)
    return NULL;
  if (function == NULL)
    function = WPL_MODULE_LEVEL;

  region = g_new0 (WplRegion, 1);
  region->id = g_strdup (wpl_json_tree_get_string (entry, "id"));
  region->path = g_strdup (path);
  region->function =
      g_strdup (strrchr (function, '.') != NULL ? strrchr (function, '.') + 1 : function);
  region->lines = (WplLines){ first, last };
  region->first_text = g_strdup (wpl_json_tree_get_string (entry, "start_line_content"));
  region->last_text = g_strdup (wpl_json_tree_get_string (entry, "end_line_content"));

  /* ncprof writes no id. This one stays the same until the first save makes it permanent. */
  if (region->id == NULL)
    {
      g_autofree char *seed =
          g_strdup_printf ("%s:%u-%u", module, region->lines.first, region->lines.last);

      region->id = wpl_region_id_derive (seed);
    }
  return region;
}

static const char *
context_class (const char *type)
{
  if (g_ascii_strcasecmp (type, "NVTX") == 0)
    return "ncompass.trace.profile.nvtx.NvtxContext";
  if (g_ascii_strcasecmp (type, "CudaProfiler") == 0)
    return "ncompass.trace.profile.cuda_profiler.CudaProfilerContext";
  return "ncompass.trace.profile.torch.TorchRecordContext";
}

JsonObject *
wpl_region_entry_append (JsonArray *entries, const WplRegion *region, const char *type)
{
  JsonObject *entry = wpl_json_tree_append_object (entries);
  g_autofree char *name = wpl_region_dup_name (region);
  JsonObject *value;

  wpl_region_entry_write (entry, region);
  json_object_set_string_member (entry, "context_class", context_class (type));
  value = wpl_json_tree_append_object (wpl_json_tree_add_array (entry, "context_values"));
  json_object_set_string_member (value, "name", "name");
  wpl_json_tree_set_string (value, "value", name);
  json_object_set_string_member (value, "type", "literal");
  return entry;
}

/* A name that states the lines follows them; one that the user chose stays. */
static void
update_name (JsonObject *entry, const WplRegion *region)
{
  JsonArray *values = wpl_json_tree_get_array (entry, "context_values");
  JsonObject *value = wpl_json_tree_count (values) > 0 ? wpl_json_tree_object_at (values, 0) : NULL;
  const char *old_name = wpl_json_tree_get_string (value, "value");
  g_autofree char *new_name = wpl_region_dup_name (region);
  g_autofree char *function = NULL;
  WplLines lines;

  if (old_name != NULL && wpl_region_name_parse (old_name, &function, &lines.first, &lines.last) &&
      (lines.first != region->lines.first || lines.last != region->lines.last ||
       !g_str_equal (function, region->function)))
    wpl_json_tree_set_string (value, "value", new_name);
}

void
wpl_region_entry_write (JsonObject *entry, const WplRegion *region)
{
  wpl_json_tree_set_string (entry, "id", region->id);
  if (region->is_lost)
    return;

  wpl_json_tree_set_string (entry, "function", region->function);
  json_object_set_int_member (entry, "start_line", region->lines.first);
  json_object_set_int_member (entry, "end_line", region->lines.last);
  wpl_json_tree_set_string (entry, "start_line_content", region->first_text);
  wpl_json_tree_set_string (entry, "end_line_content", region->last_text);
  update_name (entry, region);
}
