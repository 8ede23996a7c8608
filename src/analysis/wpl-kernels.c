#include "analysis/wpl-analysis.h"

#include <glib/gi18n.h>

#include "model/wpl-large.h"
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

static gboolean
is_listed (const WplSlices *slices, const Sum *sums, guint32 label)
{
  return sums[label].count > 0 && wpl_kind_is_kernel (slices->labels[label].kind);
}

/* One name may come under several categories; its interned pointer brings those together. */
static void
merge_namesakes (const WplSlices *slices, Sum *sums)
{
  g_autofree WplSortItem *by_name = wpl_large_new (WplSortItem, slices->n_labels);
  guint32 count = 0;

  for (guint32 label = 0; label < slices->n_labels; label++)
    if (is_listed (slices, sums, label))
      by_name[count++] =
          (WplSortItem){ (gint64) GPOINTER_TO_SIZE (slices->labels[label].name), label };
  wpl_sort (by_name, count);

  for (guint32 i = 1; i < count; i++)
    if (by_name[i].key == by_name[i - 1].key)
      {
        Sum *earlier = &sums[by_name[i - 1].value];

        sums[by_name[i].value].count += earlier->count;
        wpl_time_accumulate (&sums[by_name[i].value].total, earlier->total);
        earlier->count = 0;
      }
}

WplTable *
wpl_analyze_kernels (WplTrace *trace)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  WplTable *table = wpl_table_new (columns, G_N_ELEMENTS (columns));
  g_autofree Sum *sums = sum_by_label (trace);

  merge_namesakes (slices, sums);
  for (guint32 label = 0; label < slices->n_labels; label++)
    if (is_listed (slices, sums, label))
      wpl_table_append (table, (WplCell[]){ { .text = slices->labels[label].name },
                                            { .number = sums[label].count },
                                            { .number = sums[label].total },
                                            { .number = sums[label].total / sums[label].count } });

  wpl_table_sort_falling (table, COLUMN_TOTAL);
  return table;
}
