/* What a lane looks like: at most one bar for each column of pixels, however many slices it has.
 * Of the slices that start in one column the longest stands for all, so no outlier disappears. */

#pragma once

#include "model/wpl-trace.h"
#include "widgets/wpl-time-scale.h"

typedef struct
{
  WplSliceId slice;
  int left;
  int right; /* beyond left, however short the slice */
} WplBar;

typedef struct
{
  WplTrace *trace;
  const WplTimeScale *scale;
  WplSliceId next;
  WplSliceId end;
} WplBars;

WplBars wpl_bars_of_lane (WplTrace *trace, const WplLane *lane, const WplTimeScale *scale);

/* From left to right. FALSE when there are no more. */
gboolean wpl_bars_next (WplBars *self, WplBar *bar);

/* The slice of the bar nearest to @column, or WPL_NO_SLICE if none is within @slack columns. */
WplSliceId wpl_bars_pick (WplBars *self, int column, int slack);

/* The bar that @slice alone would have. FALSE if it is out of view. */
gboolean
wpl_bar_init (WplBar *bar, const WplSlices *slices, WplSliceId slice, const WplTimeScale *scale);
