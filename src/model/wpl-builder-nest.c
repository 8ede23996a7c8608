/* Sorts each track, finds each slice's parent, and deals the slices into lanes. A slice goes to the
 * first free lane below its parent, so one that overlaps without nesting gets a lane of its own
 * and is never clipped. */

#include "model/wpl-builder-private.h"

#include "model/wpl-sort.h"

#define CANCEL_INTERVAL (1 << 18)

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

static void
group_by_track (WplBuilder *self)
{
  guint n_tracks = self->trace->tracks->len;
  g_autofree WplSliceId *next = g_new (WplSliceId, n_tracks);

  for (guint i = 0; i < n_tracks; i++)
    next[i] = wpl_builder_get_track (self, i)->first_slice;
  for (WplSliceId id = 0; id < self->trace->slices.count; id++)
    self->by_time[next[self->track[id]]++] = id;
}

static void
sort_track (const WplSlices *slices, WplSliceId *ids, guint32 count)
{
  g_autofree WplSortItem *items = g_new (WplSortItem, count);

  for (guint32 i = 0; i < count; i++)
    items[i] = (WplSortItem){ slices->start[ids[i]], ids[i] };
  wpl_sort (items, count);

  for (guint32 first = 0, end; first < count; first = end)
    {
      for (end = first + 1; end < count && items[end].key == items[first].key;)
        end++;
      if (end - first == 1)
        continue;
      /* Among slices that start together the longer is the parent. */
      for (guint32 i = first; i < end; i++)
        items[i].key = -slices->duration[items[i].value];
      wpl_sort (items + first, end - first);
    }

  for (guint32 i = 0; i < count; i++)
    ids[i] = items[i].value;
}

static void
nest_track (WplBuilder *self, guint track_index, GCancellable *cancellable)
{
  WplSlices *slices = &self->trace->slices;
  WplTrack *track = wpl_builder_get_track (self, track_index);
  WplSliceId *ids = self->by_time + track->first_slice;
  guint *lane_of = self->track;
  WplSliceId open = WPL_NO_SLICE;
  WplSliceId next = track->first_slice;
  Lanes lanes = { 0 };

  sort_track (slices, ids, track->n_slices);

  for (guint32 i = 0; i < track->n_slices; i++)
    {
      WplSliceId id = ids[i];
      gint64 start = slices->start[id];
      gint64 end = wpl_slice_end (slices, id);

      if (i % CANCEL_INTERVAL == 0 && g_cancellable_is_cancelled (cancellable))
        goto out;

      while (open != WPL_NO_SLICE && wpl_slice_end (slices, open) < MAX (end, start + 1))
        open = slices->parent[open];
      slices->parent[id] = open;
      lane_of[id] = lanes_take (&lanes, open == WPL_NO_SLICE ? 0 : lane_of[open] + 1, start, end);
      open = id;
    }

  track->first_lane = self->trace->lanes->len;
  track->n_lanes = lanes.n_used;
  for (guint i = 0; i < lanes.n_used; i++)
    {
      WplLane lane = { track_index, next, next + lanes.n_slices[i] };

      g_array_append_val (self->trace->lanes, lane);
      lanes.n_slices[i] = next;
      next = lane.end;
    }
  for (guint32 i = 0; i < track->n_slices; i++)
    self->track[ids[i]] = lanes.n_slices[lane_of[ids[i]]]++;

out:
  g_free (lanes.free_from);
  g_free (lanes.n_slices);
}

void
wpl_builder_nest (WplBuilder *self, GCancellable *cancellable)
{
  WplSlices *slices = &self->trace->slices;

  self->by_time = g_new (WplSliceId, MAX (slices->count, 1));
  slices->parent = g_new (WplSliceId, slices->count);
  group_by_track (self);

  for (guint i = 0; i < self->trace->tracks->len && !g_cancellable_is_cancelled (cancellable); i++)
    nest_track (self, i, cancellable);
}
