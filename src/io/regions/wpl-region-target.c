#include "io/regions/wpl-region-target.h"

#include "io/wpl-json-tree.h"
#include "io/wpl-path.h"

/* Warpline's own key, which keeps regions working when a workspace is moved or copied. */
#define RELATIVE_PATH_KEY "workspacePath"

static char *
find_module (const char *module, const char *workspace)
{
  g_autofree char *path = g_strdelimit (g_strdup (module), ".", '/');
  g_autofree char *src = g_build_filename (workspace, "src", NULL);
  const char *const roots[] = { workspace, src };
  char *found = NULL;

  for (guint i = 0; found == NULL && i < 2 * G_N_ELEMENTS (roots); i++)
    found = wpl_path_find_file (roots[i / 2], path, i % 2 == 0 ? ".py" : "/__init__.py");
  return found != NULL ? found : g_strconcat (workspace, "/", path, ".py", NULL);
}

char *
wpl_region_target_dup_path (JsonObject *target, const char *module, const char *workspace)
{
  const char *relative = wpl_json_tree_get_string (target, RELATIVE_PATH_KEY);
  const char *absolute = wpl_json_tree_get_string (target, "filePath");
  char *found;

  if (relative != NULL)
    return wpl_path_resolve (relative, workspace);
  if (absolute == NULL || *absolute == '\0')
    return find_module (module, workspace);

  found = wpl_path_find_file (workspace, absolute, "");
  if (found == NULL)
    found = wpl_path_find_by_suffix (absolute, workspace);
  return found != NULL ? found : wpl_path_resolve (absolute, workspace);
}

/* The folder above the outermost package that holds @path. */
static char *
find_import_root (const char *path)
{
  char *folder = g_path_get_dirname (path);

  for (;;)
    {
      g_autofree char *marker = wpl_path_find_file (folder, "__init__.py", "");
      g_autofree char *package = NULL;

      if (marker == NULL || g_str_equal (folder, "/"))
        return folder;
      package = folder;
      folder = g_path_get_dirname (package);
    }
}

static char *
module_name (const char *path, const char *workspace)
{
  g_autofree char *root = find_import_root (path);
  const char *relative = wpl_path_inside (path, workspace);
  char *name = g_utf8_make_valid (relative != NULL ? relative : wpl_path_inside (path, root), -1);

  if (g_str_has_suffix (name, ".py"))
    name[strlen (name) - strlen (".py")] = '\0';
  if (g_str_has_suffix (name, "/__init__"))
    name[strlen (name) - strlen ("/__init__")] = '\0';
  return g_strdelimit (name, "/", '.');
}

static JsonObject *
find_target (JsonObject *targets, const char *path, const char *workspace)
{
  g_autoptr (GList) modules = json_object_get_members (targets);

  for (const GList *module = modules; module != NULL; module = module->next)
    {
      JsonObject *target = wpl_json_tree_get_object (targets, module->data);
      g_autofree char *target_path = wpl_region_target_dup_path (target, module->data, workspace);

      if (target != NULL && g_str_equal (target_path, path))
        return target;
    }
  return NULL;
}

JsonObject *
wpl_region_target_ensure (JsonObject *targets, const char *path, const char *workspace)
{
  JsonObject *target = find_target (targets, path, workspace);

  if (target == NULL)
    {
      g_autofree char *module = module_name (path, workspace);
      g_autofree char *key = g_strdup (module);

      /* ncompass falls back on filePath, so a second file with this module name still works. */
      for (guint copy = 2; json_object_has_member (targets, key); copy++)
        {
          g_free (key);
          key = g_strdup_printf ("%s_%u", module, copy);
        }
      target = wpl_json_tree_add_object (targets, key);
    }

  wpl_json_tree_set_string (target, "filePath", path);
  wpl_json_tree_set_string (target, RELATIVE_PATH_KEY, wpl_path_inside (path, workspace));
  return target;
}

guint
wpl_region_target_count_other_keys (JsonObject *target)
{
  return json_object_get_size (target) - json_object_has_member (target, "filePath") -
         json_object_has_member (target, RELATIVE_PATH_KEY);
}
