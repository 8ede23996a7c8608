#include "analysis/wpl-analysis.h"

#include <glib/gi18n.h>

#include "model/wpl-sort.h"

enum
{
  COLUMN_NAME,
  COLUMN_COUNT,
  COLUMN_TOTAL,
  COLUMN_MEAN
};

static const WplColumn columns[] = {
  [COLUMN_NAME] = { "name", N_ ("Kernel"), WPL_COLUMN_TEXT },
  [COLUMN_COUNT] = { "count", N_ ("Count"), WPL_COLUMN_COUNT },
  [COLUMN_TOTAL] = { "total_ns", N_ ("Total"), WPL_COLUMN_DURATION },
  [COLUMN_MEAN] = { "mean_ns", N_ ("Mean"), WPL_COLUMN_DURATION },
};

typedef struct
{
  gint64 count;
  gint64 total;
} Sum;

static Sum *
sum_by_label (WplTrace *trace)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  Sum *sums = g_new0 (Sum, slices->n_labels);
  guint n_tracks;
  const WplTrack *tracks = wpl_trace_get_tracks (trace, &n_tracks);

  for (const WplTrack *track = tracks; n_tracks > 0; track++, n_tracks--)
    for (guint32 i = 0; track->kind == WPL_TRACK_STREAM && i < track->n_slices; i++)
      {
        WplSliceId id = track->first_slice + i;

        sums[slices->label[id]].count += (slices->flags[id] & WPL_SLICE_INSTANT) == 0;
        wpl_time_accumulate (&sums[slices->label[id]].total, slices->duration[id]);
      }
  return sums;
}

WplTable *
wpl_analyze_kernels (WplTrace *trace)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  WplTable *table = wpl_table_new (columns, G_N_ELEMENTS (columns));
  g_autofree Sum *sums = sum_by_label (trace);
  g_autofree WplSortItem *by_name = g_new (WplSortItem, slices->n_labels);
  guint32 count = 0;

  /* One name may come under several categories; its interned pointer brings those together. */
  for (guint32 label = 0; label < slices->n_labels; label++)
    if (sums[label].count > 0 && wpl_kind_is_kernel (slices->labels[label].kind))
      by_name[count++] =
          (WplSortItem){ (gint64) GPOINTER_TO_SIZE (slices->labels[label].name), label };
  wpl_sort (by_name, count);

  for (guint32 i = 0; i < count;)
    {
      const char *name = slices->labels[by_name[i].value].name;
      Sum sum = sums[by_name[i].value];

      for (i++; i < count && by_name[i].key == by_name[i - 1].key; i++)
        {
          sum.count += sums[by_name[i].value].count;
          wpl_time_accumulate (&sum.total, sums[by_name[i].value].total);
        }
      wpl_table_append (table, (WplCell[]){ { .text = name },
                                            { .number = sum.count },
                                            { .number = sum.total },
                                            { .number = sum.total / sum.count } });
    }

  wpl_table_sort_falling (table, COLUMN_TOTAL);
  return table;
}
