/* Loads traces into its selection, and shows their timeline with whatever the user should know
 * about them. It emits "changed" when a load starts or ends, and the timeline's "slice-activated".
 */

#pragma once

#include <adwaita.h>

#include "model/wpl-selection.h"

#define WPL_TYPE_TRACE_PANE (wpl_trace_pane_get_type ())
G_DECLARE_FINAL_TYPE (WplTracePane, wpl_trace_pane, WPL, TRACE_PANE, AdwBin)

WplSelection *wpl_trace_pane_get_selection (WplTracePane *self);

/* The trace that is shown stays until the new one has loaded. */
void wpl_trace_pane_load (WplTracePane *self, const char *path);
gboolean wpl_trace_pane_is_loading (WplTracePane *self);

void wpl_trace_pane_reveal_slice (WplTracePane *self);
