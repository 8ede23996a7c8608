/* The CPU/GPU timeline of a selection's trace. Put it in a GtkScrolledWindow.
 * It emits "slice-activated" for the selected slice, on a double click or Enter. */

#pragma once

#include <gtk/gtk.h>

#include "model/wpl-selection.h"

#define WPL_TYPE_TIMELINE (wpl_timeline_get_type ())
G_DECLARE_FINAL_TYPE (WplTimeline, wpl_timeline, WPL, TIMELINE, GtkWidget)

/* Call this once. */
void wpl_timeline_set_selection (WplTimeline *self, WplSelection *selection);

/* Scrolls and pans as far as is needed to see the selected slice. */
void wpl_timeline_reveal_slice (WplTimeline *self);
