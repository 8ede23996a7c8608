/* Sorts each track, finds each slice's parent, and deals the slices into lanes. A slice goes to the
 * first free lane below its parent, so one that overlaps without nesting gets a lane of its own
 * and is never clipped. */

#include "model/wpl-builder-private.h"

#include "model/wpl-large.h"

/* When each lane is next free, as the leaves of a tree. An inner node is a lower bound for the
 * leaves under it. Lanes only ever fill up, so the bounds need no update until a search finds
 * them too low: placing a slice costs one store, and a search is logarithmic on average. */
typedef struct
{
  gint64 *free_from;
  guint32 *n_slices;
  guint n_leaves;
  guint n_used;
} Lanes;

static void
lanes_grow (Lanes *lanes)
{
  guint n_leaves = MAX (8, 2 * lanes->n_leaves);
  gint64 *free_from = g_new (gint64, 2 * (gsize) n_leaves);

  for (gsize i = 0; i < 2 * (gsize) n_leaves; i++)
    free_from[i] = G_MININT64;
  for (guint i = 0; i < lanes->n_leaves; i++)
    free_from[n_leaves + i] = lanes->free_from[lanes->n_leaves + i];

  lanes->n_slices = g_renew (guint32, lanes->n_slices, n_leaves);
  memset (lanes->n_slices + lanes->n_leaves, 0, (n_leaves - lanes->n_leaves) * sizeof (guint32));
  g_free (lanes->free_from);
  lanes->free_from = free_from;
  lanes->n_leaves = n_leaves;
}

/* The first lane from @first on that is free at @time, among the @width lanes under @node. */
static guint
lanes_search (Lanes *lanes, gsize node, guint low, guint width, guint first, gint64 time)
{
  guint found;

  if (low + width <= first || lanes->free_from[node] > time)
    return G_MAXUINT;
  if (width == 1)
    return low;

  found = lanes_search (lanes, 2 * node, low, width / 2, first, time);
  if (found == G_MAXUINT)
    found = lanes_search (lanes, 2 * node + 1, low + width / 2, width / 2, first, time);
  lanes->free_from[node] = MIN (lanes->free_from[2 * node], lanes->free_from[2 * node + 1]);
  return found;
}

static inline guint
lanes_take (Lanes *lanes, guint first, gint64 start, gint64 end)
{
  guint lane = first;

  if (G_UNLIKELY (lanes->n_used == lanes->n_leaves))
    lanes_grow (lanes);
  if (G_UNLIKELY (lanes->free_from[lanes->n_leaves + lane] > start))
    lane = lanes_search (lanes, 1, 0, lanes->n_leaves, first, start);

  lanes->free_from[lanes->n_leaves + lane] = end;
  lanes->n_slices[lane]++;
  lanes->n_used = MAX (lanes->n_used, lane + 1);
  return lane;
}

typedef struct
{
  WplBuilder *builder;
  guint32 **lane_ends; /* for each track */
} Nesting;

/* Among slices that start together the longer is the parent. */
static void
order_ties (WplBuilder *self, WplSortItem *items, guint32 count)
{
  const gint64 *duration = self->trace->slices.duration;

  for (guint32 first = 0, end; first < count; first = end)
    {
      gint64 start = items[first].key;

      for (end = first + 1; end < count && items[end].key == start;)
        end++;
      if (end - first == 1)
        continue;

      for (guint32 i = first; i < end; i++)
        items[i].key = -duration[items[i].value];
      if (!wpl_sort_until_cancelled (items + first, end - first, self->cancellable))
        return;
      for (guint32 i = first; i < end; i++)
        items[i].key = start;
    }
}

/* Leaves each slice's lane in by_time. The slices up to @horizon are this thread's own. */
static gboolean
find_parents (WplBuilder *self, WplSliceId first, WplSliceId end, WplSliceId horizon, Lanes *lanes)
{
  WplSortItem *sorted = self->sorted;
  const gint64 *duration = self->trace->slices.duration;
  gint64 *start = self->trace->slices.start;
  WplSliceId *parent = self->trace->slices.parent;
  guint *lane_of = self->by_time;
  WplSliceId open = WPL_NO_SLICE;

  for (WplSliceId i = first; i < end; i++)
    {
      gint64 begins = sorted[i].key;
      gint64 ends = begins + duration[sorted[i].value];

      if (wpl_is_cancelled_at (self->cancellable, i))
        return FALSE;
      __builtin_prefetch (duration + sorted[MIN (i + WPL_LOOKAHEAD, horizon - 1)].value);

      while (open != WPL_NO_SLICE && start[open] + sorted[open].key < MAX (ends, begins + 1))
        open = parent[open];
      start[i] = begins;
      sorted[i].key = ends - begins;
      parent[i] = open;
      lane_of[i] = lanes_take (lanes, open == WPL_NO_SLICE ? 0 : lane_of[open] + 1, begins, ends);
      open = i;
    }
  return TRUE;
}

/* Returns where each of the track's lanes ends, or NULL if cancelled. */
static guint32 *
nest_track (WplBuilder *self, WplTrack *track, WplSliceId horizon)
{
  WplSliceId first = track->first_slice;
  WplSliceId end = first + track->n_slices;
  Lanes lanes = { 0 };
  g_autofree guint32 *next = NULL;
  gboolean is_nested;

  if (first == end ||
      !wpl_sort_until_cancelled (self->sorted + first, track->n_slices, self->cancellable))
    return NULL;
  order_ties (self, self->sorted + first, track->n_slices);
  is_nested = !g_cancellable_is_cancelled (self->cancellable) &&
              find_parents (self, first, end, horizon, &lanes);
  g_free (lanes.free_from);
  next = lanes.n_slices;
  if (!is_nested)
    return NULL;

  track->n_lanes = lanes.n_used;
  for (guint32 lane = 0, id = first; lane < lanes.n_used; lane++)
    {
      id += next[lane];
      next[lane] = id - next[lane];
    }
  for (WplSliceId i = first; i < end; i++)
    self->by_time[i] = next[self->by_time[i]]++;
  return g_steal_pointer (&next);
}

static void
nest_tracks (gpointer data, guint32 first, guint32 end)
{
  Nesting *nesting = data;
  const WplTrack *last = wpl_builder_get_track (nesting->builder, end - 1);

  for (guint32 i = first; i < end; i++)
    nesting->lane_ends[i] =
        nest_track (nesting->builder, wpl_builder_get_track (nesting->builder, i),
                    last->first_slice + last->n_slices);
}

gboolean
wpl_builder_nest (WplBuilder *self)
{
  WplSlices *slices = &self->trace->slices;
  guint n_tracks = self->trace->tracks->len;
  g_autofree guint32 **lane_ends = g_new0 (guint32 *, n_tracks);
  guint64 tracks_per_block =
      (guint64) n_tracks * WPL_PARALLEL_ROWS / MAX (slices->count, WPL_PARALLEL_ROWS);
  gboolean is_nested;

  self->by_time = g_steal_pointer (&self->track);
  slices->parent = wpl_large_new (WplSliceId, slices->count);
  is_nested = wpl_parallel_for (n_tracks, tracks_per_block, nest_tracks,
                                &(Nesting){ self, lane_ends }, self->cancellable);

  for (guint i = 0; i < n_tracks; i++)
    {
      WplTrack *track = wpl_builder_get_track (self, i);
      WplLane lane = { .track = i, .end = track->first_slice };

      track->first_lane = self->trace->lanes->len;
      for (guint index = 0; index < track->n_lanes; index++)
        {
          lane.first = lane.end;
          lane.end = lane_ends[i][index];
          g_array_append_val (self->trace->lanes, lane);
        }
      g_free (lane_ends[i]);
    }
  return is_nested;
}
