/* The display order of processes and tracks. It depends on what they are, never on the order in
 * which a file mentions them. */

#include "model/wpl-builder-private.h"

/* Compares runs of digits by their value, so that "Stream 7" comes before "Stream 12". */
static int
compare_naturally (const char *a, const char *b)
{
  while (*a != '\0' && *b != '\0')
    {
      gsize a_digits = strspn (a, G_CSET_DIGITS);
      gsize b_digits = strspn (b, G_CSET_DIGITS);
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

  for (WplSliceId id = 0; id < self->trace->slices.count; id++)
    self->track[id] = place[self->track[id]];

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

void
wpl_builder_order_tracks (WplBuilder *self)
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
}
