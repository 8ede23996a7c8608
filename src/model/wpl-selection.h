/* What the user is looking at: a trace, a stretch of its time, and one of its slices.
 * Every view observes the same selection through its properties. */

#pragma once

#include "model/wpl-trace.h"

#define WPL_TYPE_SELECTION (wpl_selection_get_type ())
G_DECLARE_FINAL_TYPE (WplSelection, wpl_selection, WPL, SELECTION, GObject)

WplSelection *wpl_selection_new (void);

WplTrace *wpl_selection_get_trace (WplSelection *self);
void wpl_selection_set_trace (WplSelection *self, WplTrace *trace);

WplSliceId wpl_selection_get_slice (WplSelection *self);
void wpl_selection_set_slice (WplSelection *self, WplSliceId slice);

/* Changes are announced by the "view-changed" signal. The view is kept near the trace. */
WplRange wpl_selection_get_view (WplSelection *self);
void wpl_selection_set_view (WplSelection *self, WplRange view);

/* Shows @range with a margin on both sides. */
void wpl_selection_frame (WplSelection *self, WplRange range);

/* Multiplies the view's length by @factor, keeping the time at @anchor (0 to 1) in place. */
void wpl_selection_zoom (WplSelection *self, double factor, double anchor);

/* Moves the view by @fraction of its length. */
void wpl_selection_pan (WplSelection *self, double fraction);
