/* A folder of source code, and its regions. It emits "regions-changed" whenever those have been
 * read again, as they are when another program changes the config. */

#pragma once

#include <gio/gio.h>

#include "io/regions/wpl-region-config.h"

#define WPL_TYPE_WORKSPACE (wpl_workspace_get_type ())
G_DECLARE_FINAL_TYPE (WplWorkspace, wpl_workspace, WPL, WORKSPACE, GObject)

WplWorkspace *wpl_workspace_open (const char *path, GError **error);

const char *wpl_workspace_get_path (WplWorkspace *self);

/* @path as the user knows it: relative if it lies in the workspace, and printable. */
char *wpl_workspace_shorten (WplWorkspace *self, const char *path);

/* Regions last until the next "regions-changed". */
const GPtrArray *wpl_workspace_get_regions (WplWorkspace *self);
const WplRegion *wpl_workspace_find_region (WplWorkspace *self, const char *id);

/* Why there are no regions, if the config cannot be read; else NULL. */
const GError *wpl_workspace_get_config_error (WplWorkspace *self);

void wpl_workspace_reload_regions (WplWorkspace *self);

/* Changes @lines to the whole statements that the region got. */
gboolean
wpl_workspace_add_region (WplWorkspace *self, const char *path, WplLines *lines, GError **error);
gboolean wpl_workspace_remove_region (WplWorkspace *self, const char *id, GError **error);

/* After @path was saved: puts its regions where the editor's WplMarkedLines have them. */
gboolean wpl_workspace_move_regions (WplWorkspace *self,
                                     const char *path,
                                     const GArray *marked,
                                     GError **error);
