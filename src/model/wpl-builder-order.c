/* The display order of processes and tracks. It depends on what they are, never on the order in
 * which a file mentions them. */

#include "model/wpl-builder-private.h"

#include "model/wpl-large.h"

static gsize
count_digits (const char *text)
{
  const char *end = text;

  while (g_ascii_isdigit (*end))
    end++;
  return end - text;
}

/* Compares runs of digits by their value, so that "Stream 7" comes before "Stream 12". */
static int
compare_naturally (const char *a, const char *b)
{
  while (*a != '\0' && *b != '\0')
    {
      gsize a_digits = count_digits (a);
      gsize b_digits = count_digits (b);
      gsize length = MAX (1, MIN (a_digits, b_digits));
      int order = memcmp (a, b, length);

      if (a_digits != 0 && b_digits != 0 && a_digits != b_digits)
        return a_digits < b_digits ? -1 : 1;
      if (order != 0)
        return order;
      a += length;
      b += length;
    }
  return (guchar) *a - (guchar) *b;
}

static int
compare_integers (gint64 a, gint64 b)
{
  return (a > b) - (a < b);
}

static int
compare_processes (const WplProcess *a, const WplProcess *b)
{
  if (a->kind != b->kind)
    return compare_integers (a->kind, b->kind);
  if (a->sort_index != b->sort_index)
    return compare_integers (a->sort_index, b->sort_index);
  return compare_naturally (a->pid, b->pid);
}

static int
compare_tracks (gconstpointer a_index, gconstpointer b_index, gpointer user_data)
{
  WplBuilder *self = user_data;
  const WplTrack *a = wpl_builder_get_track (self, *(const guint *) a_index);
  const WplTrack *b = wpl_builder_get_track (self, *(const guint *) b_index);
  int order;

  if (a->process != b->process)
    {
      order = compare_processes (wpl_builder_get_process (self, a->process),
                                 wpl_builder_get_process (self, b->process));
      return order != 0 ? order : compare_integers (a->process, b->process);
    }
  if (a->kind != b->kind)
    return compare_integers (a->kind, b->kind);
  if (a->sort_index != b->sort_index)
    return compare_integers (a->sort_index, b->sort_index);
  order = compare_naturally (a->tid, b->tid);
  return order != 0 ? order : compare_naturally (a->name, b->name);
}

/* In small arrays of their own, since a track takes a whole cache line. */
static gboolean
count_slices (WplBuilder *self)
{
  const WplSlices *slices = &self->trace->slices;
  guint n_tracks = self->trace->tracks->len;
  g_autofree guint32 *counts = g_new0 (guint32, n_tracks);
  g_autofree guint8 *has_work = g_new0 (guint8, n_tracks);
  g_autofree guint8 *is_work = g_new (guint8, slices->n_labels);

  for (guint32 i = 0; i < slices->n_labels; i++)
    is_work[i] = wpl_kind_is_gpu_work (slices->labels[i].kind);
  for (WplSliceId id = 0; id < slices->count; id++)
    {
      if (wpl_is_cancelled_at (self->cancellable, id))
        return FALSE;
      counts[self->track[id]]++;
      has_work[self->track[id]] |= is_work[slices->label[id]];
    }

  for (guint i = 0; i < n_tracks; i++)
    {
      wpl_builder_get_track (self, i)->n_slices = counts[i];
      if (has_work[i])
        wpl_builder_get_track (self, i)->kind = WPL_TRACK_STREAM;
    }
  return TRUE;
}

static GArray *
sort_used_tracks (WplBuilder *self)
{
  GArray *used = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < self->trace->tracks->len; i++)
    {
      const WplTrack *track = wpl_builder_get_track (self, i);

      if (track->n_slices == 0 && track->n_samples == 0)
        continue;
      g_array_append_val (used, i);
      if (track->kind == WPL_TRACK_STREAM)
        wpl_builder_get_process (self, track->process)->kind = WPL_PROCESS_GPU;
    }
  g_array_sort_with_data (used, compare_tracks, self);
  return used;
}

static void
renumber_tracks (WplBuilder *self, const guint *place)
{
  guint kept = 0;

  for (guint i = 0; i < self->sample_rows->len; i++)
    {
      WplSampleRow *row = &g_array_index (self->sample_rows, WplSampleRow, i);

      row->track = place[row->track];
    }

  for (guint i = 0; i < self->flow_points->len; i++)
    {
      WplFlowPoint point = g_array_index (self->flow_points, WplFlowPoint, i);

      point.track = place[point.track];
      if (point.track != G_MAXUINT)
        g_array_index (self->flow_points, WplFlowPoint, kept++) = point;
    }
  g_array_set_size (self->flow_points, kept);
}

/* Uses up @place. */
static gboolean
group_by_track (WplBuilder *self, guint *place, guint n_places)
{
  const WplSlices *slices = &self->trace->slices;
  WplSliceId *next = place;
  WplSortItem *sorted = self->sorted = wpl_large_new (WplSortItem, slices->count);

  for (guint i = 0; i < n_places; i++)
    if (place[i] != G_MAXUINT)
      next[i] = wpl_builder_get_track (self, place[i])->first_slice;

  for (WplSliceId id = 0; id < slices->count; id++)
    {
      if (wpl_is_cancelled_at (self->cancellable, id))
        return FALSE;
      __builtin_prefetch (sorted + next[self->track[MIN (id + WPL_LOOKAHEAD, slices->count - 1)]],
                          TRUE);
      sorted[next[self->track[id]]++] = (WplSortItem){ slices->start[id], id };
    }
  return TRUE;
}

static gboolean
order_counted_tracks (WplBuilder *self)
{
  WplTrace *trace = self->trace;
  g_autoptr (GArray) used = sort_used_tracks (self);
  g_autoptr (GArray) old_tracks = trace->tracks;
  g_autoptr (GArray) old_processes = trace->processes;
  g_autofree guint *place = g_new (guint, old_tracks->len);
  guint previous_process = G_MAXUINT;
  guint32 n_slices = 0;
  guint32 n_samples = 0;

  trace->tracks = g_array_sized_new (FALSE, FALSE, sizeof (WplTrack), used->len);
  trace->processes = g_array_new (FALSE, FALSE, sizeof (WplProcess));
  for (guint i = 0; i < old_tracks->len; i++)
    place[i] = G_MAXUINT;

  for (guint i = 0; i < used->len; i++)
    {
      WplTrack track = g_array_index (old_tracks, WplTrack, g_array_index (used, guint, i));

      if (track.process != previous_process)
        {
          WplProcess process = g_array_index (old_processes, WplProcess, track.process);

          process.first_track = i;
          g_array_append_val (trace->processes, process);
          previous_process = track.process;
        }
      track.process = trace->processes->len - 1;
      wpl_builder_get_process (self, track.process)->n_tracks++;

      track.first_slice = n_slices;
      track.first_sample = n_samples;
      n_slices += track.n_slices;
      n_samples += track.n_samples;
      g_array_append_val (trace->tracks, track);
      place[g_array_index (used, guint, i)] = i;
    }

  renumber_tracks (self, place);
  return group_by_track (self, place, old_tracks->len);
}

gboolean
wpl_builder_order_tracks (WplBuilder *self)
{
  return count_slices (self) && order_counted_tracks (self);
}
