/* Draws a bar in the gutter beside each region of a WplCodeBuffer. Nested regions step inwards. */

#pragma once

#include <gtksourceview/gtksource.h>

#define WPL_TYPE_REGION_GUTTER (wpl_region_gutter_get_type ())
G_DECLARE_FINAL_TYPE (
    WplRegionGutter, wpl_region_gutter, WPL, REGION_GUTTER, GtkSourceGutterRenderer)
