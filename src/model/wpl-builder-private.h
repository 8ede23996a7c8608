/* The state that the stages of wpl_builder_finish() share. Each stage returns FALSE if cancelled.
 *
 * Slices pass through three orders: that of their arrival; by time, which is track by track with
 * the outermost first among those that start together; and the trace's own, lane by lane. */

#pragma once

#include "model/wpl-builder.h"
#include "model/wpl-parallel.h"
#include "model/wpl-sort.h"
#include "model/wpl-trace-private.h"

typedef struct
{
  WplSample sample;
  guint track;
} WplSampleRow;

struct _WplBuilder
{
  WplTrace *trace;
  gsize slice_capacity;
  gsize label_capacity;
  gsize args_size;
  gsize args_capacity;
  gboolean overflowed;
  WplBuilderGuard guard;
  gpointer guard_data;
  gboolean distrust_zero;
  GCancellable *cancellable; /* while finishing */

  guint *track;         /* of each slice, until they are sorted */
  guint64 *correlation; /* a column like the trace's own */
  GArray *flow_points;
  GArray *sample_rows;

  /* By time: each slice's number of arrival, and its id in the trace. */
  WplSortItem *sorted;
  WplSliceId *by_time;
};

/* Sorts processes and tracks for display, drops the empty ones, and fills `sorted` track by track,
 * with starts as keys. */
gboolean wpl_builder_order_tracks (WplBuilder *self);

/* Sorts each track, and fills by_time and the lanes. It leaves the start and parent columns by
 * time, and durations as the keys of `sorted`. */
gboolean wpl_builder_nest (WplBuilder *self);

/* Brings every column into the trace's order. */
gboolean wpl_builder_place (WplBuilder *self);

/* Fills the cause column and the flows. */
gboolean wpl_builder_link (WplBuilder *self);
