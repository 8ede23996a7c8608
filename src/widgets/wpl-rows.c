#include "widgets/wpl-rows.h"

/* Deeper tracks start folded, so that a Python stack does not push the GPU off the screen. */
#define DEEPEST_UNFOLDED 10
#define FOLDED_LANES 4
#define COUNTER_LANES 2

struct _WplRows
{
  WplTrace *trace;
  int lane_height;
  gboolean *is_process_folded;
  gboolean *is_track_folded;
  GArray *rows;
  gint64 height;
};

static void
append (WplRows *self, WplRow row, int content_height)
{
  row.top = self->height;
  row.height = content_height + 2 * WPL_ROW_PADDING;
  self->height += row.height;
  g_array_append_val (self->rows, row);
}

static void
append_track (WplRows *self, const WplProcess *process, const WplTrack *track, gboolean is_folded)
{
  WplRow row = {
    .process = process,
    .track = track,
    .lane_height = self->lane_height,
    .n_lanes = MIN (track->n_lanes, G_MAXINT / 2 / (guint) self->lane_height),
    .can_fold = track->n_lanes > FOLDED_LANES,
    .is_folded = is_folded,
  };

  if (is_folded)
    {
      guint room = FOLDED_LANES * self->lane_height;

      row.n_lanes = MIN (row.n_lanes, room);
      row.lane_height = (int) (room / MAX (row.n_lanes, 1));
    }
  append (self, row,
          track->kind == WPL_TRACK_COUNTER ? COUNTER_LANES * self->lane_height
                                           : (int) row.n_lanes * row.lane_height);
}

static void
lay_out (WplRows *self)
{
  guint n_processes;
  const WplProcess *processes = wpl_trace_get_processes (self->trace, &n_processes);
  const WplTrack *tracks = wpl_trace_get_tracks (self->trace, NULL);

  g_array_set_size (self->rows, 0);
  self->height = 0;
  for (guint p = 0; p < n_processes; p++)
    {
      const WplProcess *process = &processes[p];
      gboolean is_folded = self->is_process_folded[p];

      append (self, (WplRow){ .process = process, .can_fold = TRUE, .is_folded = is_folded },
              self->lane_height);
      for (guint t = process->first_track;
           !is_folded && t < process->first_track + process->n_tracks; t++)
        append_track (self, process, &tracks[t], self->is_track_folded[t]);
    }
}

WplRows *
wpl_rows_new (WplTrace *trace, int lane_height)
{
  WplRows *self = g_new0 (WplRows, 1);
  guint n_processes, n_tracks;
  const WplTrack *tracks = wpl_trace_get_tracks (trace, &n_tracks);

  wpl_trace_get_processes (trace, &n_processes);
  self->trace = trace;
  self->is_process_folded = g_new0 (gboolean, n_processes);
  self->is_track_folded = g_new0 (gboolean, n_tracks);
  self->rows = g_array_new (FALSE, FALSE, sizeof (WplRow));
  for (guint i = 0; i < n_tracks; i++)
    self->is_track_folded[i] = tracks[i].n_lanes > DEEPEST_UNFOLDED;
  wpl_rows_set_lane_height (self, lane_height);
  return self;
}

void
wpl_rows_free (WplRows *self)
{
  g_free (self->is_process_folded);
  g_free (self->is_track_folded);
  g_array_unref (self->rows);
  g_free (self);
}

void
wpl_rows_set_lane_height (WplRows *self, int lane_height)
{
  g_return_if_fail (lane_height > 0);

  self->lane_height = lane_height;
  lay_out (self);
}

void
wpl_rows_toggle (WplRows *self, const WplRow *row)
{
  if (!row->can_fold)
    return;
  if (row->track != NULL)
    self->is_track_folded[row->track - wpl_trace_get_tracks (self->trace, NULL)] = !row->is_folded;
  else
    self->is_process_folded[row->process - wpl_trace_get_processes (self->trace, NULL)] =
        !row->is_folded;
  lay_out (self);
}

gint64
wpl_rows_reveal (WplRows *self, const WplLane *lane)
{
  const WplTrack *track = &wpl_trace_get_tracks (self->trace, NULL)[lane->track];
  const WplRow *row;

  self->is_process_folded[track->process] = FALSE;
  self->is_track_folded[lane->track] = FALSE;
  lay_out (self);

  for (row = (const WplRow *) self->rows->data; row->track != track; row++)
    continue;
  return wpl_row_get_lane_top (row,
                               lane - wpl_trace_get_lanes (self->trace, NULL) - track->first_lane);
}

gint64
wpl_rows_get_height (WplRows *self)
{
  return self->height;
}

static int
compare_to_row (const void *key, const void *item)
{
  gint64 y = *(const gint64 *) key;
  const WplRow *row = item;

  return y < row->top ? -1 : y >= row->top + row->height;
}

const WplRow *
wpl_rows_find (WplRows *self, gint64 y)
{
  if (self->rows->len == 0)
    return NULL;
  return bsearch (&y, self->rows->data, self->rows->len, sizeof (WplRow), compare_to_row);
}

const WplLane *
wpl_rows_find_lane (WplRows *self, gint64 y)
{
  const WplRow *row = wpl_rows_find (self, y);
  gint64 index;

  if (row == NULL || row->n_lanes == 0)
    return NULL;
  index = (y - wpl_row_get_lane_top (row, 0)) / row->lane_height;
  return wpl_trace_get_lanes (self->trace, NULL) + row->track->first_lane +
         CLAMP (index, 0, row->n_lanes - 1);
}
