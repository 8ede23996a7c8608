#pragma once

#include <glib.h>

/* Absolute, and with symbolic links resolved as far as the file exists. */
char *wpl_path_resolve (const char *path, const char *relative_to);

/* @path without @folder, or NULL if it lies elsewhere. */
const char *wpl_path_inside (const char *path, const char *folder);

/* The longest ending of @path that exists under @folder: how a path from another machine is found
 * in a workspace. NULL if there is none. */
char *wpl_path_find_by_suffix (const char *path, const char *folder);

/* The resolved path of the regular file @path + @ending, relative to @folder, or NULL. */
char *wpl_path_find_file (const char *folder, const char *path, const char *ending);
