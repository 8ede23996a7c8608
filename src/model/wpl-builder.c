#include "model/wpl-builder-private.h"

#include <glib/gi18n.h>

#include "model/wpl-error.h"
#include "model/wpl-large.h"

#define MAX_SLICES (G_MAXUINT32 / 2)
#define MAX_ARGS_SIZE ((gsize) G_MAXUINT32)

WplBuilder *
wpl_builder_new (void)
{
  WplBuilder *self = g_new0 (WplBuilder, 1);

  self->trace = g_object_new (WPL_TYPE_TRACE, NULL);
  self->flow_points = g_array_new (FALSE, FALSE, sizeof (WplFlowPoint));
  self->sample_rows = g_array_new (FALSE, FALSE, sizeof (WplSampleRow));
  wpl_builder_add_args (self, (const guint8 *) "", 1);
  return self;
}

void
wpl_builder_free (WplBuilder *self)
{
  g_clear_object (&self->trace);
  g_free (self->track);
  g_free (self->correlation);
  g_free (self->sorted);
  g_free (self->by_time);
  g_array_unref (self->flow_points);
  g_array_unref (self->sample_rows);
  g_free (self);
}

WplStrings *
wpl_builder_get_strings (WplBuilder *self)
{
  return self->trace->strings;
}

WplWarnings *
wpl_builder_get_warnings (WplBuilder *self)
{
  return &self->trace->warnings;
}

const char *
wpl_builder_intern (WplBuilder *self, const char *text)
{
  WplStrings *strings = self->trace->strings;

  return text != NULL ? wpl_strings_get (strings, wpl_strings_add (strings, text)) : NULL;
}

guint
wpl_builder_add_process (WplBuilder *self, const char *pid)
{
  WplProcess process = { .pid = wpl_builder_intern (self, pid), .name = "", .model = "" };

  return g_array_append_val (self->trace->processes, process)->len - 1;
}

guint
wpl_builder_add_track (WplBuilder *self, guint process, const char *tid, WplTrackKind kind)
{
  WplTrack track = {
    .tid = wpl_builder_intern (self, tid), .name = "", .kind = kind, .process = process
  };

  return g_array_append_val (self->trace->tracks, track)->len - 1;
}

WplProcess *
wpl_builder_get_process (WplBuilder *self, guint process)
{
  return &g_array_index (self->trace->processes, WplProcess, process);
}

WplTrack *
wpl_builder_get_track (WplBuilder *self, guint track)
{
  return &g_array_index (self->trace->tracks, WplTrack, track);
}

const WplSite *
wpl_builder_add_site (WplBuilder *self, const WplSite *site)
{
  WplSite *copy = g_memdup2 (site, sizeof *site);

  copy->file = wpl_builder_intern (self, site->file);
  copy->function = wpl_builder_intern (self, site->function);
  copy->region_id = wpl_builder_intern (self, site->region_id);
  g_ptr_array_add (self->trace->sites, copy);
  return copy;
}

guint32
wpl_builder_add_label (WplBuilder *self, const WplLabel *label)
{
  WplSlices *slices = &self->trace->slices;

  if (slices->n_labels == self->label_capacity)
    {
      self->label_capacity = MAX (256, 2 * self->label_capacity);
      slices->labels = wpl_large_renew (WplLabel, slices->labels, self->label_capacity);
    }
  slices->labels[slices->n_labels] = *label;
  return slices->n_labels++;
}

guint32
wpl_builder_add_args (WplBuilder *self, const guint8 *lists, gsize size)
{
  gsize offset = self->args_size;

  if (size == 0)
    return offset;
  if (size > MAX_ARGS_SIZE - offset)
    {
      self->overflowed = TRUE;
      return 0;
    }
  if (offset + size > self->args_capacity)
    {
      self->args_capacity = 2 * (offset + size);
      self->trace->args = wpl_large_renew (guint8, self->trace->args, self->args_capacity);
    }
  memcpy (self->trace->args + offset, lists, size);
  self->args_size += size;
  return offset;
}

const guint8 *
wpl_builder_get_args (WplBuilder *self, guint32 offset)
{
  return self->trace->args + offset;
}

static void
grow_slices (WplBuilder *self)
{
  WplSlices *slices = &self->trace->slices;
  gsize capacity = MAX (1024, 2 * self->slice_capacity);

  slices->start = wpl_large_renew (gint64, slices->start, capacity);
  slices->duration = wpl_large_renew (gint64, slices->duration, capacity);
  slices->label = wpl_large_renew (guint32, slices->label, capacity);
  slices->args = wpl_large_renew (guint32, slices->args, capacity);
  slices->flags = wpl_large_renew (guint8, slices->flags, capacity);
  self->track = wpl_large_renew (guint, self->track, capacity);
  self->correlation = wpl_large_renew (guint64, self->correlation, capacity);
  self->slice_capacity = capacity;
}

void
wpl_builder_add_slice (WplBuilder *self, const WplSliceRow *row)
{
  WplSlices *slices = &self->trace->slices;

  WplSliceId id = slices->count;

  if (G_UNLIKELY (id == self->slice_capacity))
    {
      if (id >= MAX_SLICES)
        {
          self->overflowed = TRUE;
          return;
        }
      grow_slices (self);
    }

  slices->start[id] = row->start;
  slices->duration[id] = row->duration;
  slices->label[id] = row->label;
  slices->args[id] = row->args;
  slices->flags[id] = row->flags;
  self->track[id] = row->track;
  self->correlation[id] = row->correlation;
  slices->count++;
}

void
wpl_builder_add_flow_point (WplBuilder *self, const WplFlowPoint *point)
{
  g_array_append_vals (self->flow_points, point, 1);
}

void
wpl_builder_add_sample (WplBuilder *self, guint track, gint64 time, double value)
{
  WplSampleRow row = { { time, value }, track };

  g_array_append_val (self->sample_rows, row);
  wpl_builder_get_track (self, track)->n_samples++;
}

void
wpl_builder_set_name (WplBuilder *self, const char *name)
{
  self->trace->name = wpl_builder_intern (self, name);
}

static void
add_entry (WplBuilder *self, GArray *entries, const char *key, const char *text)
{
  WplEntry entry = { wpl_builder_intern (self, key), wpl_builder_intern (self, text) };

  g_array_append_val (entries, entry);
}

void
wpl_builder_add_note (WplBuilder *self, const char *id, const char *text)
{
  add_entry (self, self->trace->notes, id, text);
}

void
wpl_builder_add_metadata (WplBuilder *self, const char *key, const char *json)
{
  add_entry (self, self->trace->metadata, key, json);
}

void
wpl_builder_distrust_zero (WplBuilder *self)
{
  self->distrust_zero = TRUE;
}

void
wpl_builder_set_guard (WplBuilder *self, WplBuilderGuard guard, gpointer data)
{
  self->guard = guard;
  self->guard_data = data;
}

gboolean
wpl_builder_check_limits (WplBuilder *self, GError **error)
{
  if (!self->overflowed)
    return self->guard == NULL || self->guard (self->guard_data, error);

  g_set_error_literal (
      error, WPL_ERROR, WPL_ERROR_LIMIT,
      _ ("The trace holds more than 2 billion slices or 4 GiB of packed arguments"));
  return FALSE;
}

static void
extend_range (WplRange *range, gint64 start, gint64 end)
{
  range->start = MIN (range->start, start);
  range->end = MAX (range->end, end);
}

static gboolean
measure_extent (WplBuilder *self)
{
  WplSlices *slices = &self->trace->slices;
  WplRange extent = { G_MAXINT64, G_MININT64 };
  gboolean any_open = FALSE;

  for (WplSliceId id = 0; id < slices->count; id++)
    {
      if (wpl_is_cancelled_at (self->cancellable, id))
        return FALSE;
      any_open |= slices->duration[id] == WPL_DURATION_OPEN;
      if (self->distrust_zero && slices->start[id] == 0)
        slices->flags[id] |= WPL_SLICE_UNTIMED;
      else
        extend_range (&extent, slices->start[id],
                      slices->start[id] + MAX (slices->duration[id], 0));
    }
  for (guint i = 0; i < self->sample_rows->len; i++)
    {
      gint64 time = g_array_index (self->sample_rows, WplSampleRow, i).sample.time;

      extend_range (&extent, time, time);
    }
  self->trace->extent = extent.start <= extent.end ? extent : (WplRange){ 0, 0 };

  for (WplSliceId id = 0; any_open && id < slices->count; id++)
    if (slices->duration[id] == WPL_DURATION_OPEN)
      {
        slices->duration[id] = MAX (0, self->trace->extent.end - slices->start[id]);
        slices->flags[id] |= WPL_SLICE_UNFINISHED;
      }
  return TRUE;
}

static gboolean
place_samples (WplBuilder *self)
{
  guint count = self->sample_rows->len;
  g_autofree WplSortItem *order = wpl_large_new (WplSortItem, count);
  g_autofree guint32 *placed = g_new0 (guint32, self->trace->tracks->len);

  for (guint i = 0; i < count; i++)
    order[i] = (WplSortItem){ g_array_index (self->sample_rows, WplSampleRow, i).sample.time, i };
  if (!wpl_sort_until_cancelled (order, count, self->cancellable))
    return FALSE;

  g_array_set_size (self->trace->samples, count);
  for (guint i = 0; i < count; i++)
    {
      const WplSampleRow *row = &g_array_index (self->sample_rows, WplSampleRow, order[i].value);
      guint32 at = wpl_builder_get_track (self, row->track)->first_sample + placed[row->track]++;

      g_array_index (self->trace->samples, WplSample, at) = row->sample;
      if (wpl_is_cancelled_at (self->cancellable, i))
        return FALSE;
    }
  return TRUE;
}

WplTrace *
wpl_builder_finish (WplBuilder *self, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (self->trace != NULL, NULL);

  if (!wpl_builder_check_limits (self, error))
    return NULL;

  self->cancellable = cancellable;
  if (!measure_extent (self) || !wpl_builder_order_tracks (self) || !place_samples (self) ||
      !wpl_builder_nest (self) || !wpl_builder_place (self) || !wpl_builder_link (self))
    {
      g_cancellable_set_error_if_cancelled (cancellable, error);
      return NULL;
    }

  wpl_zoom_index_init (&self->trace->zoom_index, self->trace->slices.duration,
                       self->trace->slices.count);
  return g_steal_pointer (&self->trace);
}
