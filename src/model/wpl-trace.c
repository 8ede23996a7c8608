#include "model/wpl-trace-private.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE (WplTrace, wpl_trace, G_TYPE_OBJECT)

static void
wpl_trace_finalize (GObject *object)
{
  WplTrace *self = WPL_TRACE (object);

  g_free (self->slices.start);
  g_free (self->slices.duration);
  g_free (self->slices.label);
  g_free (self->slices.parent);
  g_free (self->slices.cause);
  g_free (self->slices.args);
  g_free (self->slices.flags);
  g_free (self->slices.labels);
  g_free (self->args);
  wpl_zoom_index_clear (&self->zoom_index);
  wpl_strings_free (self->strings);
  g_ptr_array_unref (self->sites);
  g_array_unref (self->processes);
  g_array_unref (self->tracks);
  g_array_unref (self->lanes);
  g_array_unref (self->samples);
  g_array_unref (self->flows);
  g_array_unref (self->notes);
  g_array_unref (self->metadata);

  G_OBJECT_CLASS (wpl_trace_parent_class)->finalize (object);
}

static void
wpl_trace_class_init (WplTraceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = wpl_trace_finalize;
}

static void
wpl_trace_init (WplTrace *self)
{
  self->name = "";
  self->strings = wpl_strings_new ();
  self->sites = g_ptr_array_new_with_free_func (g_free);
  self->processes = g_array_new (FALSE, FALSE, sizeof (WplProcess));
  self->tracks = g_array_new (FALSE, FALSE, sizeof (WplTrack));
  self->lanes = g_array_new (FALSE, FALSE, sizeof (WplLane));
  self->samples = g_array_new (FALSE, FALSE, sizeof (WplSample));
  self->flows = g_array_new (FALSE, FALSE, sizeof (WplFlow));
  self->notes = g_array_new (FALSE, FALSE, sizeof (WplEntry));
  self->metadata = g_array_new (FALSE, FALSE, sizeof (WplEntry));
}

static gconstpointer
items_of (const GArray *array, guint *count)
{
  if (count != NULL)
    *count = array->len;
  return array->data;
}

const char *
wpl_trace_get_name (WplTrace *self)
{
  return self->name;
}

const WplSlices *
wpl_trace_get_slices (WplTrace *self)
{
  return &self->slices;
}

WplStrings *
wpl_trace_get_strings (WplTrace *self)
{
  return self->strings;
}

const WplWarnings *
wpl_trace_get_warnings (WplTrace *self)
{
  return &self->warnings;
}

WplRange
wpl_trace_get_extent (WplTrace *self)
{
  return self->extent;
}

const WplProcess *
wpl_trace_get_processes (WplTrace *self, guint *count)
{
  return items_of (self->processes, count);
}

const WplTrack *
wpl_trace_get_tracks (WplTrace *self, guint *count)
{
  return items_of (self->tracks, count);
}

const WplLane *
wpl_trace_get_lanes (WplTrace *self, guint *count)
{
  return items_of (self->lanes, count);
}

const WplSample *
wpl_trace_get_samples (WplTrace *self, guint *count)
{
  return items_of (self->samples, count);
}

const WplFlow *
wpl_trace_get_flows (WplTrace *self, guint *count)
{
  return items_of (self->flows, count);
}

const WplEntry *
wpl_trace_get_notes (WplTrace *self, guint *count)
{
  return items_of (self->notes, count);
}

const WplEntry *
wpl_trace_get_metadata (WplTrace *self, guint *count)
{
  return items_of (self->metadata, count);
}

const guint8 *
wpl_trace_get_args (WplTrace *self, WplSliceId slice)
{
  g_return_val_if_fail (slice < self->slices.count, self->args);

  return self->args + self->slices.args[slice];
}

const WplLane *
wpl_trace_get_lane_of (WplTrace *self, WplSliceId slice)
{
  const WplLane *lanes = wpl_trace_get_lanes (self, NULL);
  guint low = 0;
  guint high = self->lanes->len;

  g_return_val_if_fail (slice < self->slices.count, NULL);

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (lanes[middle].end <= slice)
        low = middle + 1;
      else
        high = middle;
    }
  return &lanes[low];
}

const WplTrack *
wpl_trace_get_track_of (WplTrace *self, WplSliceId slice)
{
  return &g_array_index (self->tracks, WplTrack, wpl_trace_get_lane_of (self, slice)->track);
}

static WplSliceId
bisect_starts (const gint64 *start, WplSliceId low, WplSliceId high, gint64 time)
{
  while (low < high)
    {
      WplSliceId middle = low + (high - low) / 2;

      if (start[middle] < time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

WplSliceId
wpl_trace_find_reaching (WplTrace *self, const WplLane *lane, gint64 time)
{
  WplSliceId found = bisect_starts (self->slices.start, lane->first, lane->end, time);

  return found > lane->first && wpl_slice_end (&self->slices, found - 1) >= time ? found - 1
                                                                                 : found;
}

WplSliceId
wpl_trace_find_starting (WplTrace *self, WplSliceId from, WplSliceId end, gint64 time)
{
  gsize stride = 1;

  for (; stride < end - from && self->slices.start[from + stride] < time; stride *= 2)
    from += stride;
  return bisect_starts (self->slices.start, from, MIN (from + stride, end), time);
}

WplSliceId
wpl_trace_find_longest (WplTrace *self, WplSliceId first, WplSliceId end)
{
  g_return_val_if_fail (first < end && end <= self->slices.count, WPL_NO_SLICE);

  return wpl_zoom_index_find_longest (&self->zoom_index, first, end);
}

WplSliceId
wpl_trace_find_running (WplTrace *self, const WplTrack *track, gint64 time)
{
  for (guint i = track->n_lanes; i-- > 0;)
    {
      const WplLane *lane = &g_array_index (self->lanes, WplLane, track->first_lane + i);
      WplSliceId found = wpl_trace_find_reaching (self, lane, time + 1);

      if (found < lane->end && self->slices.start[found] <= time)
        return found;
    }
  return WPL_NO_SLICE;
}

static gboolean
is_number (const char *text)
{
  text += *text == '-';
  return *text != '\0' && text[strspn (text, G_CSET_DIGITS)] == '\0';
}

char *
wpl_process_dup_title (const WplProcess *process)
{
  const char *name = *process->name != '\0' ? process->name : process->pid;

  if (is_number (name))
    return g_strdup_printf (process->kind == WPL_PROCESS_GPU ? _ ("GPU %s") : _ ("Process %s"),
                            name);
  if (process->kind == WPL_PROCESS_HOST && is_number (process->pid))
    return g_strdup_printf ("%s %s", name, process->pid);
  return g_strdup (*name != '\0' ? name : _ ("Unnamed process"));
}

char *
wpl_track_dup_title (const WplTrack *track)
{
  if (track->kind == WPL_TRACK_COUNTER)
    return g_str_equal (track->name, "value") ? g_strdup (track->tid)
                                              : g_strdup_printf ("%s %s", track->tid, track->name);
  if (*track->name != '\0')
    return g_strstrip (g_strdup (track->name));
  if (is_number (track->tid))
    return g_strdup_printf (track->kind == WPL_TRACK_STREAM ? _ ("Stream %s") : _ ("Thread %s"),
                            track->tid);
  return g_strdup (*track->tid != '\0' ? track->tid : _ ("Events"));
}
