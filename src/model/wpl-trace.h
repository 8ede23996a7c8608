/* A trace in memory. It never changes once built, so any thread may read it.
 *
 * Processes hold tracks, tracks hold lanes, and lanes hold slices. Each is a contiguous run of the
 * next, in display order; within a lane, slices are sorted by time and never overlap. */

#pragma once

#include <glib-object.h>

#include "model/wpl-args.h"
#include "model/wpl-slices.h"
#include "model/wpl-warning.h"

#define WPL_TYPE_TRACE (wpl_trace_get_type ())
G_DECLARE_FINAL_TYPE (WplTrace, wpl_trace, WPL, TRACE, GObject)

/* In display order. */
typedef enum
{
  WPL_PROCESS_HOST,
  WPL_PROCESS_GPU,
  WPL_PROCESS_AUXILIARY, /* the profiler's own rows */
} WplProcessKind;

typedef struct
{
  const char *pid;   /* as the trace spells it, which need not be a number */
  const char *name;  /* may be empty */
  const char *model; /* a GPU's product name; may be empty */
  gint64 sort_index;
  WplProcessKind kind;
  guint first_track;
  guint n_tracks;
} WplProcess;

typedef enum
{
  WPL_TRACK_THREAD,
  WPL_TRACK_STREAM,
  WPL_TRACK_ASYNC, /* slices that belong to no one thread */
  WPL_TRACK_COUNTER,
} WplTrackKind;

typedef struct
{
  const char *tid;  /* for a counter, its name */
  const char *name; /* for a counter, its series; may be empty */
  gint64 sort_index;
  WplTrackKind kind;
  guint process;
  guint first_lane;
  guint n_lanes;
  WplSliceId first_slice;
  guint32 n_slices;
  guint32 first_sample;
  guint32 n_samples;
} WplTrack;

typedef struct
{
  guint track;
  WplSliceId first;
  WplSliceId end;
} WplLane;

/* One reading of a counter. NaN is a gap. */
typedef struct
{
  gint64 time;
  double value;
} WplSample;

/* An arrow that the trace's writer drew, other than from a launch to its GPU work. */
typedef struct
{
  WplSliceId from;
  WplSliceId to;
  WplStringId category;
  WplStringId name;
} WplFlow;

/* A note's id with its sentence, or a top-level key of the file with its JSON text. */
typedef struct
{
  const char *key;
  const char *text;
} WplEntry;

const char *wpl_trace_get_name (WplTrace *self);
const WplSlices *wpl_trace_get_slices (WplTrace *self);
WplStrings *wpl_trace_get_strings (WplTrace *self);
const WplWarnings *wpl_trace_get_warnings (WplTrace *self);

/* From the first event to the last, leaving out slices that lost their time. */
WplRange wpl_trace_get_extent (WplTrace *self);

const WplProcess *wpl_trace_get_processes (WplTrace *self, guint *count);
const WplTrack *wpl_trace_get_tracks (WplTrace *self, guint *count);
const WplLane *wpl_trace_get_lanes (WplTrace *self, guint *count);
const WplSample *wpl_trace_get_samples (WplTrace *self, guint *count);

/* Sorted by the slice that they leave. */
const WplFlow *wpl_trace_get_flows (WplTrace *self, guint *count);

/* What a user should know about the trace, such as why it has no GPU tracks. */
const WplEntry *wpl_trace_get_notes (WplTrace *self, guint *count);
const WplEntry *wpl_trace_get_metadata (WplTrace *self, guint *count);

/* A list for wpl_args_next(). */
const guint8 *wpl_trace_get_args (WplTrace *self, WplSliceId slice);

const WplLane *wpl_trace_get_lane_of (WplTrace *self, WplSliceId slice);
const WplTrack *wpl_trace_get_track_of (WplTrace *self, WplSliceId slice);

/* The first slice of @lane that ends at or after @time, or the lane's end. */
WplSliceId wpl_trace_find_reaching (WplTrace *self, const WplLane *lane, gint64 time);

/* The first slice in [@from, @end) of one lane that starts at or after @time, or @end.
 * Quickest when the answer is near @from. */
WplSliceId wpl_trace_find_starting (WplTrace *self, WplSliceId from, WplSliceId end, gint64 time);

/* The longest slice in [@first, @end), the earliest among equals, in logarithmic time. */
WplSliceId wpl_trace_find_longest (WplTrace *self, WplSliceId first, WplSliceId end);

/* The innermost slice of @track that is running at @time, or WPL_NO_SLICE. */
WplSliceId wpl_trace_find_running (WplTrace *self, const WplTrack *track, gint64 time);

char *wpl_process_dup_title (const WplProcess *process);
char *wpl_track_dup_title (const WplTrack *track);
