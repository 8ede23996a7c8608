/* The chain of cause: GPU work to its launch, backward operators to forward ones, and the other
 * arrows that a trace draws. */

#include "model/wpl-builder-private.h"

#include "model/wpl-hash.h"
#include "model/wpl-large.h"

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

  return start[a] != start[b] ? start[a] < start[b] : a < b;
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

typedef struct
{
  WplBuilder *builder;
  const WplFlowPoint *points;
  WplSliceId *bound;
} Binding;

static void
bind_points (gpointer data, guint32 first, guint32 end)
{
  const Binding *binding = data;

  for (guint32 i = first; i < end; i++)
    binding->bound[i] = bind_point (binding->builder, &binding->points[i]);
}

static int
compare_flows (gconstpointer a_flow, gconstpointer b_flow, gpointer strings)
{
  const WplFlow *a = a_flow;
  const WplFlow *b = b_flow;

  if (a->to != b->to)
    return a->to < b->to ? -1 : 1;
  if (a->category != b->category)
    return strcmp (wpl_strings_get (strings, a->category), wpl_strings_get (strings, b->category));
  return strcmp (wpl_strings_get (strings, a->name), wpl_strings_get (strings, b->name));
}

/* By the slice that they start from. @order has room for them. */
static gboolean
sort_flows (WplBuilder *self, WplSortItem *order)
{
  g_autoptr (GArray) unsorted = self->trace->flows;
  guint count = unsorted->len;

  self->trace->flows = g_array_sized_new (FALSE, FALSE, sizeof (WplFlow), count);
  for (guint i = 0; i < count; i++)
    order[i] = (WplSortItem){ g_array_index (unsorted, WplFlow, i).from, i };
  if (!wpl_sort_until_cancelled (order, count, self->cancellable))
    return FALSE;

  for (guint first = 0, end = 0; first < count; first = end)
    {
      for (; end < count && order[end].key == order[first].key; end++)
        g_array_append_val (self->trace->flows,
                            g_array_index (unsorted, WplFlow, order[end].value));
      if (end - first > 1)
        g_qsort_with_data (&g_array_index (self->trace->flows, WplFlow, first), (int) (end - first),
                           sizeof (WplFlow), compare_flows, self->trace->strings);
    }
  return TRUE;
}

static gboolean
link_flows (WplBuilder *self)
{
  guint n_points = self->flow_points->len;
  const WplFlowPoint *points = (const WplFlowPoint *) (gpointer) self->flow_points->data;
  g_autofree WplSliceId *bound = wpl_large_new (WplSliceId, n_points);
  g_autofree WplSortItem *order = wpl_large_new (WplSortItem, n_points);
  WplSliceId previous = WPL_NO_SLICE;
  guint count = 0;

  if (!wpl_parallel_for (n_points, WPL_PARALLEL_ROWS / 8, bind_points,
                         &(Binding){ self, points, bound }, self->cancellable))
    return FALSE;

  for (guint i = 0; i < n_points; i++)
    if (points[i].kind != WPL_FLOW_LAUNCH)
      order[count++] = (WplSortItem){ 2 * points[i].time + (points[i].role != WPL_FLOW_START), i };
    else if (bound[i] != WPL_NO_SLICE && self->correlation[bound[i]] == 0)
      self->correlation[bound[i]] = points[i].id;
  if (!wpl_sort_until_cancelled (order, count, self->cancellable))
    return FALSE;

  for (guint i = 0; i < count; i++)
    {
      const WplFlowPoint *point = &points[order[i].value];

      order[i].key = (gint64) (wpl_hash_pair (point->category, point->name) + point->id);
    }
  if (!wpl_sort_until_cancelled (order, count, self->cancellable))
    return FALSE;

  for (guint i = 0; i < count; i++)
    {
      const WplFlowPoint *point = &points[order[i].value];
      WplSliceId id = bound[order[i].value];

      if (wpl_is_cancelled_at (self->cancellable, i))
        return FALSE;
      if (point->role != WPL_FLOW_START && i > 0 && order[i - 1].key == order[i].key)
        add_flow (self, point, previous, id);
      previous = point->role == WPL_FLOW_FINISH ? WPL_NO_SLICE : id;
    }
  return sort_flows (self, order);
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

/* Ids repeat in merged traces, so work belongs to the latest launch before it. Clock skew can put a
 * kernel before every launch; then it belongs to the first. */
static void
link_correlated (WplSlices *slices, WplSortItem *group, guint32 count)
{
  WplSliceId launch = WPL_NO_SLICE;

  for (guint32 i = 0; i < count; i++)
    group[i].key = slices->start[group[i].value] * 2 + is_launched (slices, group[i].value);
  wpl_sort (group, count);
  for (guint32 i = 0; i < count && launch == WPL_NO_SLICE; i++)
    if (group[i].key % 2 == 0)
      launch = group[i].value;

  for (guint32 i = 0; i < count; i++)
    if (group[i].key % 2 != 0)
      slices->cause[group[i].value] = launch;
    else
      launch = group[i].value;
}

static gboolean
link_launches (WplBuilder *self)
{
  WplSlices *slices = &self->trace->slices;
  WplSortItem *order = self->sorted;
  guint32 count = 0;

  for (guint32 i = 0; i < slices->count; i++)
    {
      WplSliceId id = self->by_time[i];

      if (wpl_is_cancelled_at (self->cancellable, i))
        return FALSE;
      if (self->correlation[id] != 0 && (is_launched (slices, id) || is_launch (self, id)))
        order[count++] = (WplSortItem){ (gint64) self->correlation[id], id };
    }
  if (!wpl_sort_until_cancelled (order, count, self->cancellable))
    return FALSE;

  for (guint32 first = 0, end, n_groups = 0; first < count; first = end)
    {
      for (end = first + 1; end < count && order[end].key == order[first].key;)
        end++;
      if (wpl_is_cancelled_at (self->cancellable, n_groups++))
        return FALSE;
      if (end - first > 1)
        link_correlated (slices, order + first, end - first);
    }
  return TRUE;
}

gboolean
wpl_builder_link (WplBuilder *self)
{
  WplSlices *slices = &self->trace->slices;

  for (WplSliceId id = 0; id < slices->count; id++)
    slices->cause[id] = WPL_NO_SLICE;
  return link_flows (self) && link_launches (self);
}
