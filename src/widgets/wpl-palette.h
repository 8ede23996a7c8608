/* The timeline's colours, as 0xAARRGGBB. */

#pragma once

#include <cairo.h>

#include "model/wpl-slices.h"

typedef guint32 WplColor;

typedef struct
{
  gboolean is_dark;
  WplColor background;
  WplColor heading;
  WplColor line;
  WplColor grid;
  WplColor text;
  WplColor dim_text;
  WplColor region_text;
  WplColor counter;
} WplPalette;

const WplPalette *wpl_palette_get (gboolean is_dark);

/* The kind chooses a family of hues and the name one of them, the same in every trace. */
WplColor wpl_palette_color_slice (const WplPalette *self, const WplLabel *label);

void wpl_color_use (WplColor color, cairo_t *cr);
