/* Finds the lines that a slice came from. */

#pragma once

#include "app/wpl-editor.h"
#include "model/wpl-trace.h"

/* Follows the chain of cause to the first lines that are in @workspace, which may be NULL; failing
 * that, to the first that are on this machine at all. */
gboolean wpl_source_find (
    WplTrace *trace, WplSliceId slice, WplWorkspace *workspace, WplPlace *place, GError **error);

void wpl_place_clear (WplPlace *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WplPlace, wpl_place_clear)
