/* The chain of cause: GPU work to its launch, backward operators to forward ones, and the other
 * arrows that a trace draws. */

#include "model/wpl-builder-private.h"

#include "model/wpl-hash.h"
#include "model/wpl-sort.h"

static WplSliceId
bind_point (WplBuilder *self, const WplFlowPoint *point)
{
  const WplSlices *slices = &self->trace->slices;
  const WplTrack *track = wpl_builder_get_track (self, point->track);
  const WplSliceId *ids = self->by_time + track->first_slice;
  gint64 limit = point->binds_to_next ? point->time : point->time + 1;
  guint32 low = 0;
  guint32 high = track->n_slices;
  WplSliceId id;

  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;

      if (slices->start[ids[middle]] < limit)
        low = middle + 1;
      else
        high = middle;
    }

  if (point->binds_to_next)
    return low < track->n_slices ? ids[low] : WPL_NO_SLICE;

  id = low > 0 ? ids[low - 1] : WPL_NO_SLICE;
  while (id != WPL_NO_SLICE &&
         (wpl_slice_end (slices, id) < point->time ||
          ((slices->flags[id] & WPL_SLICE_INSTANT) != 0 && slices->parent[id] != WPL_NO_SLICE)))
    id = slices->parent[id];
  return id;
}

/* Ties go by place in the trace, which does not depend on the order of the file. */
static gboolean
is_earlier (WplBuilder *self, WplSliceId a, WplSliceId b)
{
  const gint64 *start = self->trace->slices.start;

  return start[a] != start[b] ? start[a] < start[b] : self->track[a] < self->track[b];
}

/* Flows come in the order of a hash of string ids, which differs from load to load. */
static void
add_flow (WplBuilder *self, const WplFlowPoint *point, WplSliceId from, WplSliceId to)
{
  WplSlices *slices = &self->trace->slices;
  WplFlow flow = { from, to, point->category, point->name };

  if (from == WPL_NO_SLICE || to == WPL_NO_SLICE || from == to)
    return;
  g_array_append_val (self->trace->flows, flow);
  if (point->kind != WPL_FLOW_BACKWARD)
    return;

  /* The engine's slice around the node also holds the accumulation of its gradients. */
  if (slices->parent[to] != WPL_NO_SLICE &&
      wpl_slice_kind (slices, slices->parent[to]) == WPL_KIND_BACKWARD)
    to = slices->parent[to];
  if (slices->cause[to] == WPL_NO_SLICE || is_earlier (self, from, slices->cause[to]))
    slices->cause[to] = from;
}

static void
link_flows (WplBuilder *self)
{
  const WplFlowPoint *points = (const WplFlowPoint *) (gpointer) self->flow_points->data;
  g_autofree WplSortItem *order = g_new (WplSortItem, self->flow_points->len);
  WplSliceId previous = WPL_NO_SLICE;
  guint count = 0;

  for (guint i = 0; i < self->flow_points->len; i++)
    {
      WplSliceId id;

      if (points[i].kind != WPL_FLOW_LAUNCH)
        order[count++] =
            (WplSortItem){ 2 * points[i].time + (points[i].role != WPL_FLOW_START), i };
      else if ((id = bind_point (self, &points[i])) != WPL_NO_SLICE && self->correlation[id] == 0)
        self->correlation[id] = points[i].id;
    }

  wpl_sort (order, count);
  for (guint i = 0; i < count; i++)
    {
      const WplFlowPoint *point = &points[order[i].value];

      order[i].key = (gint64) (wpl_hash_pair (point->category, point->name) + point->id);
    }
  wpl_sort (order, count);

  for (guint i = 0; i < count; i++)
    {
      const WplFlowPoint *point = &points[order[i].value];
      WplSliceId id = bind_point (self, point);

      if (point->role != WPL_FLOW_START && i > 0 && order[i - 1].key == order[i].key)
        add_flow (self, point, previous, id);
      previous = point->role == WPL_FLOW_FINISH ? WPL_NO_SLICE : id;
    }
}

/* The driver call inside a runtime call shares its correlation; the outer one is the launch. */
static gboolean
is_launch (WplBuilder *self, WplSliceId id)
{
  const WplSlices *slices = &self->trace->slices;
  WplSliceId parent = slices->parent[id];

  return wpl_slice_kind (slices, id) == WPL_KIND_API &&
         (parent == WPL_NO_SLICE || self->correlation[parent] != self->correlation[id] ||
          wpl_slice_kind (slices, parent) != WPL_KIND_API);
}

static gboolean
is_launched (const WplSlices *slices, WplSliceId id)
{
  WplKind kind = wpl_slice_kind (slices, id);

  return wpl_kind_is_gpu_work (kind) || kind == WPL_KIND_SYNC;
}

static void
link_launches (WplBuilder *self)
{
  WplSlices *slices = &self->trace->slices;
  g_autofree WplSortItem *order = g_new (WplSortItem, slices->count);
  guint32 count = 0;

  for (WplSliceId id = 0; id < slices->count; id++)
    if (self->correlation[id] != 0 && (is_launched (slices, id) || is_launch (self, id)))
      order[count++] = (WplSortItem){ (gint64) self->correlation[id], id };
  wpl_sort (order, count);

  for (guint32 first = 0, end; first < count; first = end)
    {
      WplSliceId launch = WPL_NO_SLICE;

      for (end = first + 1; end < count && order[end].key == order[first].key;)
        end++;
      if (end - first == 1)
        continue;

      /* Ids repeat in merged traces, so work belongs to the latest launch before it. Clock skew can
       * put a kernel before every launch; then it belongs to the first. */
      for (guint32 i = first; i < end; i++)
        order[i].key = slices->start[order[i].value] * 2 + is_launched (slices, order[i].value);
      wpl_sort (order + first, end - first);
      for (guint32 i = first; i < end && launch == WPL_NO_SLICE; i++)
        if (!is_launched (slices, order[i].value))
          launch = order[i].value;

      for (guint32 i = first; i < end; i++)
        if (is_launched (slices, order[i].value))
          slices->cause[order[i].value] = launch;
        else
          launch = order[i].value;
    }
}

void
wpl_builder_link (WplBuilder *self)
{
  WplSlices *slices = &self->trace->slices;

  slices->cause = g_new (WplSliceId, slices->count);
  for (WplSliceId id = 0; id < slices->count; id++)
    slices->cause[id] = WPL_NO_SLICE;

  link_flows (self);
  link_launches (self);
}
