/* The files of a folder. It emits "file-activated" with the path of one that the user opens. */

#pragma once

#include <adwaita.h>

#define WPL_TYPE_FILE_TREE (wpl_file_tree_get_type ())
G_DECLARE_FINAL_TYPE (WplFileTree, wpl_file_tree, WPL, FILE_TREE, AdwBin)

void wpl_file_tree_set_folder (WplFileTree *self, const char *path);
