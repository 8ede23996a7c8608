/* The state that the stages of wpl_builder_finish() share. Until the last stage, slice ids are
 * the order of arrival. */

#pragma once

#include "model/wpl-builder.h"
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
  gboolean distrust_zero;

  guint *track;         /* per slice; nesting turns it into the slice's place in the trace */
  guint64 *correlation; /* per slice */
  WplSliceId *by_time;  /* each track's slices, outermost first among those that start together */
  GArray *flow_points;
  GArray *sample_rows;
};

/* Sorts processes and tracks for display and drops the empty ones. */
void wpl_builder_order_tracks (WplBuilder *self);

/* Fills by_time, the parent column and the lanes. */
void wpl_builder_nest (WplBuilder *self, GCancellable *cancellable);

/* Fills the cause column and the flows. */
void wpl_builder_link (WplBuilder *self);
