#include "analysis/wpl-analysis.h"

#include <glib/gi18n.h>

#include "analysis/wpl-attribution.h"
#include "model/wpl-sort.h"

#define COLUMN_CPU 2

static const WplColumn columns[] = {
  { "name", N_ ("Region"), WPL_COLUMN_TEXT },
  { "count", N_ ("Count"), WPL_COLUMN_COUNT },
  [COLUMN_CPU] = { "cpu_ns", N_ ("CPU"), WPL_COLUMN_DURATION },
  { "gpu_ns", N_ ("GPU"), WPL_COLUMN_DURATION },
  { "gpu_backward_ns", N_ ("GPU backward"), WPL_COLUMN_DURATION },
  { "unfinished", NULL, WPL_COLUMN_COUNT },
  { "id", NULL, WPL_COLUMN_TEXT },
  { "file", N_ ("File"), WPL_COLUMN_TEXT },
  { "first", NULL, WPL_COLUMN_COUNT },
  { "last", NULL, WPL_COLUMN_COUNT },
};

typedef struct
{
  gint64 count;
  gint64 unfinished;
  gint64 cpu;
  gint64 gpu[WPL_N_CHARGES];

  /* How far the region has been charged, so that calls within calls do not count work twice. */
  guint track;
  gint64 charged_until;
} Sum;

static gboolean
is_region (const WplLabel *label)
{
  return label->kind == WPL_KIND_REGION || label->kind == WPL_KIND_ANNOTATION;
}

static void
add_slice (
    Sum *sum, const WplSlices *slices, WplSliceId id, guint track, WplAttribution *attribution)
{
  WplRange fresh = { slices->start[id], wpl_slice_end (slices, id) };

  if (sum->count > 0 && sum->track == track)
    fresh =
        (WplRange){ MAX (fresh.start, sum->charged_until), MAX (fresh.end, sum->charged_until) };
  sum->track = track;
  sum->charged_until = fresh.end;

  sum->count++;
  sum->unfinished += (slices->flags[id] & WPL_SLICE_UNFINISHED) != 0;
  wpl_time_accumulate (&sum->cpu, slices->duration[id]);
  for (WplCharge charge = 0; charge < WPL_N_CHARGES; charge++)
    wpl_time_accumulate (&sum->gpu[charge],
                         wpl_attribution_sum (attribution, charge, track, fresh));
}

static void
sum_regions (WplTrace *trace, Sum *sums)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  g_autoptr (WplAttribution) attribution = NULL;
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (WplSortItem));
  guint n_tracks;
  const WplTrack *tracks = wpl_trace_get_tracks (trace, &n_tracks);

  for (guint track = 0; track < n_tracks; track++)
    {
      g_array_set_size (order, 0);
      for (WplSliceId id = tracks[track].first_slice;
           id < tracks[track].first_slice + tracks[track].n_slices; id++)
        if (is_region (wpl_slice_label (slices, id)) &&
            (slices->flags[id] & WPL_SLICE_INSTANT) == 0)
          g_array_append_vals (order, &(WplSortItem){ slices->start[id], id }, 1);
      wpl_sort ((WplSortItem *) (gpointer) order->data, order->len);

      if (attribution == NULL && order->len > 0)
        attribution = wpl_attribution_new (trace);
      for (guint i = 0; i < order->len; i++)
        {
          WplSliceId id = g_array_index (order, WplSortItem, i).value;

          add_slice (&sums[slices->label[id]], slices, id, track, attribution);
        }
    }
}

WplTable *
wpl_analyze_regions (WplTrace *trace)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  WplTable *table = wpl_table_new (columns, G_N_ELEMENTS (columns));
  g_autofree Sum *sums = g_new0 (Sum, slices->n_labels);

  sum_regions (trace, sums);
  for (guint32 i = 0; i < slices->n_labels; i++)
    {
      const WplSite *site = slices->labels[i].site;

      if (sums[i].count == 0)
        continue;
      wpl_table_append (table,
                        (WplCell[]){
                            { .text = slices->labels[i].name },
                            { .number = sums[i].count },
                            { .number = sums[i].cpu },
                            { .number = sums[i].gpu[WPL_CHARGE_LAUNCHED] },
                            { .number = sums[i].gpu[WPL_CHARGE_BACKWARD] },
                            { .number = sums[i].unfinished },
                            { .text = site != NULL ? site->region_id : NULL },
                            { .text = site != NULL ? site->file : NULL },
                            { .number = site != NULL ? (gint64) site->first_line : WPL_NO_VALUE },
                            { .number = site != NULL ? (gint64) site->last_line : WPL_NO_VALUE },
                        });
    }

  wpl_table_sort_falling (table, COLUMN_CPU);
  return table;
}
