#include "io/wpl-path.h"

#include <stdlib.h>
#include <string.h>

char *
wpl_path_resolve (const char *path, const char *relative_to)
{
  g_autofree char *joined = relative_to == NULL || g_path_is_absolute (path)
                                ? g_strdup (path)
                                : g_build_filename (relative_to, path, NULL);
  char *real = realpath (joined, NULL);

  return real != NULL ? real : g_canonicalize_filename (joined, NULL);
}

const char *
wpl_path_inside (const char *path, const char *folder)
{
  gsize length = strlen (folder) - g_str_has_suffix (folder, "/");

  return strncmp (path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

char *
wpl_path_find_file (const char *folder, const char *path, const char *ending)
{
  g_autofree char *whole = g_strconcat (path, ending, NULL);
  g_autofree char *resolved = wpl_path_resolve (whole, folder);

  return g_file_test (resolved, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer (&resolved) : NULL;
}

char *
wpl_path_find_by_suffix (const char *path, const char *folder)
{
  g_autofree char *forward = g_strdelimit (g_strdup (path), "\\", '/');
  char *found = NULL;

  for (const char *suffix = forward; found == NULL && suffix != NULL; suffix = strchr (suffix, '/'))
    {
      suffix += strspn (suffix, "/");
      found = wpl_path_find_file (folder, suffix, "");
    }
  return found;
}
