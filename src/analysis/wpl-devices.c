#include "analysis/wpl-analysis.h"

#include <glib/gi18n.h>

#include "model/wpl-sort.h"

static const WplColumn columns[] = {
  { "name", N_ ("Device"), WPL_COLUMN_TEXT },
  { "model", N_ ("Model"), WPL_COLUMN_TEXT },
  { "kernels", N_ ("Kernels"), WPL_COLUMN_COUNT },
  { "kernel_ns", NULL, WPL_COLUMN_DURATION },
  { "span_ns", N_ ("Span"), WPL_COLUMN_DURATION },
  { "busy_ns", N_ ("Busy"), WPL_COLUMN_DURATION },
  { "compute_ns", N_ ("Compute"), WPL_COLUMN_DURATION },
  { "communication_ns", N_ ("Communication"), WPL_COLUMN_DURATION },
  { "overlap_ns", N_ ("Overlap"), WPL_COLUMN_DURATION },
};

/* The length of the union of intervals that arrive in the order of their starts. */
typedef struct
{
  gint64 length;
  gint64 end;
} Cover;

static inline void
cover_add (Cover *cover, gint64 start, gint64 end)
{
  cover->length += MAX (0, end - MAX (start, cover->end));
  cover->end = MAX (cover->end, end);
}

static void
collect_work (WplTrace *trace, guint first_track, guint n_tracks, GArray *work)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  const WplTrack *tracks = wpl_trace_get_tracks (trace, NULL);

  for (guint i = first_track; i < first_track + n_tracks; i++)
    {
      WplSliceId end = tracks[i].first_slice + tracks[i].n_slices;
      guint count = work->len;

      if (tracks[i].kind != WPL_TRACK_STREAM)
        continue;
      g_array_set_size (work, count + tracks[i].n_slices);
      for (WplSliceId id = tracks[i].first_slice; id < end; id++)
        if (wpl_kind_is_gpu_work (wpl_slice_kind (slices, id)) &&
            (slices->flags[id] & WPL_SLICE_INSTANT) == 0)
          g_array_index (work, WplSortItem, count++) = (WplSortItem){ slices->start[id], id };
      g_array_set_size (work, count);
    }
}

static void
append_row (
    WplTable *table, const char *name, const char *model, const WplSlices *slices, GArray *work)
{
  Cover busy = { 0, G_MININT64 }, compute = busy, communication = busy, kernels = busy;
  gint64 first_start = G_MAXINT64;
  gint64 n_kernels = 0;
  gint64 kernel_time = 0;

  wpl_sort ((WplSortItem *) (gpointer) work->data, work->len);
  for (guint i = 0; i < work->len; i++)
    {
      WplSliceId id = g_array_index (work, WplSortItem, i).value;
      WplKind kind = wpl_slice_kind (slices, id);
      gint64 start = slices->start[id];
      gint64 end = wpl_slice_end (slices, id);

      if (wpl_kind_is_kernel (kind))
        {
          n_kernels++;
          wpl_time_accumulate (&kernel_time, end - start);
        }
      if ((slices->flags[id] & WPL_SLICE_UNTIMED) != 0)
        continue;

      first_start = MIN (first_start, start);
      cover_add (&busy, start, end);
      if (wpl_kind_is_kernel (kind))
        {
          cover_add (&kernels, start, end);
          cover_add (kind == WPL_KIND_COLLECTIVE ? &communication : &compute, start, end);
        }
    }

  wpl_table_append (table, (WplCell[]){
                               { .text = name },
                               { .text = model },
                               { .number = n_kernels },
                               { .number = kernel_time },
                               { .number = first_start <= busy.end ? busy.end - first_start : 0 },
                               { .number = busy.length },
                               { .number = compute.length },
                               { .number = communication.length },
                               { .number = compute.length - kernels.length + communication.length },
                           });
}

WplTable *
wpl_analyze_devices (WplTrace *trace)
{
  WplTable *table = wpl_table_new (columns, G_N_ELEMENTS (columns));
  g_autoptr (GArray) work = g_array_new (FALSE, FALSE, sizeof (WplSortItem));
  guint n_processes;
  const WplProcess *processes = wpl_trace_get_processes (trace, &n_processes);

  for (guint i = 0; i < n_processes; i++)
    {
      g_autofree char *name = NULL;

      collect_work (trace, processes[i].first_track, processes[i].n_tracks,
                    g_array_set_size (work, 0));
      if (work->len == 0)
        continue;
      name = wpl_process_dup_title (&processes[i]);
      append_row (table, name, *processes[i].model != '\0' ? processes[i].model : NULL,
                  wpl_trace_get_slices (trace), work);
    }
  return table;
}

WplTable *
wpl_analyze_pooled_devices (WplTrace *trace)
{
  WplTable *table = wpl_table_new (columns, G_N_ELEMENTS (columns));
  g_autoptr (GArray) work = g_array_new (FALSE, FALSE, sizeof (WplSortItem));
  guint n_tracks;

  wpl_trace_get_tracks (trace, &n_tracks);
  collect_work (trace, 0, n_tracks, work);
  append_row (table, NULL, NULL, wpl_trace_get_slices (trace), work);
  return table;
}
