#include "io/json/wpl-json-plan.h"

#include "model/wpl-sort.h"

typedef enum
{
  LEFT_OUT,
  KEPT_WHOLE,
  KEPT_WITHIN_WINDOW,
} Fate;

typedef struct
{
  /* The range, widened around the GPU work that is kept whole, which so stays inside its parents.
   */
  WplRange window;
  guint32 first;
  guint32 count;
} Track;

struct _WplJsonPlan
{
  const WplSlices *slices;
  Track *tracks;
  guint8 *fates; /* NULL for the whole trace */
  WplSliceId *order;
};

static gboolean
is_in_range (const WplSlices *slices, WplSliceId id, WplRange range)
{
  return (slices->flags[id] & WPL_SLICE_UNTIMED) == 0 && range.start < range.end &&
         slices->start[id] < range.end &&
         (slices->start[id] >= range.start || wpl_slice_end (slices, id) > range.start);
}

static void
crop_track (WplJsonPlan *self, const WplTrack *track, WplRange range, WplRange *window)
{
  const WplSlices *slices = self->slices;

  *window = range;
  for (WplSliceId id = track->first_slice; id < track->first_slice + track->n_slices; id++)
    {
      WplSliceId launch = slices->cause[id];

      if (!is_in_range (slices, id, range))
        continue;
      self->fates[id] = KEPT_WITHIN_WINDOW;
      if (!wpl_kind_is_gpu_work (wpl_slice_kind (slices, id)))
        continue;

      window->start = MIN (window->start, slices->start[id]);
      window->end = MAX (window->end, wpl_slice_end (slices, id));
      if (launch != WPL_NO_SLICE && !is_in_range (slices, launch, range) &&
          (slices->flags[launch] & WPL_SLICE_UNTIMED) == 0)
        self->fates[launch] = KEPT_WHOLE;
    }
}

gboolean
wpl_json_plan_keeps (WplJsonPlan *self, WplSliceId slice)
{
  return self->fates == NULL || self->fates[slice] != LEFT_OUT;
}

WplRange
wpl_json_plan_get_times (WplJsonPlan *self, guint track, WplSliceId slice)
{
  WplRange times = { self->slices->start[slice], wpl_slice_end (self->slices, slice) };
  WplRange window = self->tracks[track].window;

  if (self->fates == NULL || self->fates[slice] == KEPT_WHOLE)
    return times;
  return (WplRange){ MAX (times.start, window.start), MIN (times.end, window.end) };
}

/* The builder's order. Slices with equal times stay in the order of their lanes, so the outer is
 * still the outer when they are read back. */
static void
order_track (WplJsonPlan *self, const WplTrack *track, guint index)
{
  g_autofree WplSortItem *items = g_new (WplSortItem, track->n_slices);
  guint32 count = 0;

  for (WplSliceId id = track->first_slice; id < track->first_slice + track->n_slices; id++)
    if (wpl_json_plan_keeps (self, id))
      items[count++] = (WplSortItem){ wpl_json_plan_get_times (self, index, id).start, id };
  wpl_sort (items, count);

  for (guint32 first = 0, end; first < count; first = end)
    {
      for (end = first + 1; end < count && items[end].key == items[first].key;)
        end++;
      if (end - first == 1)
        continue;
      for (guint32 i = first; i < end; i++)
        items[i].key = -wpl_json_plan_get_times (self, index, items[i].value).end;
      wpl_sort (items + first, end - first);
    }

  self->tracks[index].first = track->first_slice;
  self->tracks[index].count = count;
  for (guint32 i = 0; i < count; i++)
    self->order[track->first_slice + i] = items[i].value;
}

WplJsonPlan *
wpl_json_plan_new (WplTrace *trace, const WplRange *range, GCancellable *cancellable)
{
  g_autoptr (WplJsonPlan) self = g_new0 (WplJsonPlan, 1);
  guint n_tracks;
  const WplTrack *tracks = wpl_trace_get_tracks (trace, &n_tracks);

  self->slices = wpl_trace_get_slices (trace);
  self->tracks = g_new0 (Track, n_tracks);
  self->order = g_new (WplSliceId, self->slices->count + 1);
  if (range != NULL)
    {
      self->fates = g_new0 (guint8, self->slices->count + 1);
      for (guint i = 0; i < n_tracks; i++)
        crop_track (self, &tracks[i], *range, &self->tracks[i].window);
    }

  for (guint i = 0; i < n_tracks; i++)
    {
      if (g_cancellable_is_cancelled (cancellable))
        return NULL;
      order_track (self, &tracks[i], i);
    }
  return g_steal_pointer (&self);
}

void
wpl_json_plan_free (WplJsonPlan *self)
{
  g_free (self->tracks);
  g_free (self->fates);
  g_free (self->order);
  g_free (self);
}

const WplSliceId *
wpl_json_plan_get_slices (WplJsonPlan *self, guint track, guint32 *count)
{
  *count = self->tracks[track].count;
  return self->order + self->tracks[track].first;
}

static guint32
find_place (WplJsonPlan *self, guint track, WplSliceId slice)
{
  WplRange times = wpl_json_plan_get_times (self, track, slice);
  guint32 low = 0, high;
  const WplSliceId *ids = wpl_json_plan_get_slices (self, track, &high);

  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;
      WplRange other = wpl_json_plan_get_times (self, track, ids[middle]);

      if (other.start != times.start ? other.start < times.start
          : other.end != times.end   ? other.end > times.end
                                     : ids[middle] < slice)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

gboolean
wpl_json_plan_find_exposed (WplJsonPlan *self, guint track, WplSliceId slice, gint64 *time)
{
  WplRange times = wpl_json_plan_get_times (self, track, slice);
  gint64 at = MAX (*time, times.start);
  guint32 count;
  const WplSliceId *ids = wpl_json_plan_get_slices (self, track, &count);

  for (guint32 i = find_place (self, track, slice) + 1; i < count && at <= times.end; i++)
    {
      WplRange later = wpl_json_plan_get_times (self, track, ids[i]);

      if (later.start > at)
        break;
      if ((self->slices->flags[ids[i]] & WPL_SLICE_INSTANT) == 0 || later.start == times.end)
        at = MAX (at, later.end + 1);
      /* Flows pass through an instant to the slice around it, even as a child of that one ends. */
      else if (later.start == at - 1 && later.start >= *time)
        at = later.start;
    }

  if (at > times.end)
    return FALSE;
  *time = at;
  return TRUE;
}

gboolean
wpl_json_plan_starts_first (WplJsonPlan *self, guint track, WplSliceId slice)
{
  guint32 place = find_place (self, track, slice);
  const WplSliceId *ids = self->order + self->tracks[track].first;

  return place == 0 || wpl_json_plan_get_times (self, track, ids[place - 1]).start <
                           wpl_json_plan_get_times (self, track, slice).start;
}
