/* Finds the longest of any run of slices in logarithmic time. With it a pixel that covers a million
 * slices costs about as much to draw as one that covers ten, and no outlier disappears.
 *
 * Level 0 is the duration column; each higher level holds the longest of 16 entries below it. */

#pragma once

#include "model/wpl-slices.h"

#define WPL_ZOOM_LEVELS 8

typedef struct
{
  const gint64 *durations[WPL_ZOOM_LEVELS];
  const WplSliceId *ids[WPL_ZOOM_LEVELS];
} WplZoomIndex;

/* @durations must outlive the index. */
void wpl_zoom_index_init (WplZoomIndex *self, const gint64 *durations, guint32 count);
void wpl_zoom_index_clear (WplZoomIndex *self);
WplSliceId wpl_zoom_index_find_longest (const WplZoomIndex *self, WplSliceId first, WplSliceId end);
