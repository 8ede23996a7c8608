/* All that is known of the selected slice, or of the trace while none is selected.
 * It emits "slice-activated" for its Go to Source button, and "slice-chosen" when the user has
 * selected another slice through it. */

#pragma once

#include <adwaita.h>

#include "model/wpl-selection.h"

#define WPL_TYPE_DETAILS (wpl_details_get_type ())
G_DECLARE_FINAL_TYPE (WplDetails, wpl_details, WPL, DETAILS, AdwBin)

/* Call this once. */
void wpl_details_set_selection (WplDetails *self, WplSelection *selection);
