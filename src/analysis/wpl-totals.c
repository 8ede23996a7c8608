#include "analysis/wpl-analysis.h"

#include <glib/gi18n.h>

static const WplColumn columns[] = {
  { "duration_ns", N_ ("Length"), WPL_COLUMN_DURATION },
  { "slices", N_ ("Slices"), WPL_COLUMN_COUNT },
  { "slice_ns", N_ ("Summed slice time"), WPL_COLUMN_DURATION },
  { "instants", N_ ("Instants"), WPL_COLUMN_COUNT },
  { "tracks", N_ ("Tracks"), WPL_COLUMN_COUNT },
};

WplTable *
wpl_analyze_totals (WplTrace *trace)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  WplRange extent = wpl_trace_get_extent (trace);
  WplTable *table = wpl_table_new (columns, G_N_ELEMENTS (columns));
  gint64 n_instants = 0;
  gint64 total = 0;
  guint n_tracks;

  for (WplSliceId id = 0; id < slices->count; id++)
    {
      n_instants += (slices->flags[id] & WPL_SLICE_INSTANT) != 0;
      wpl_time_accumulate (&total, slices->duration[id]);
    }
  wpl_trace_get_tracks (trace, &n_tracks);

  wpl_table_append (table, (WplCell[]){
                               { .number = extent.end - extent.start },
                               { .number = slices->count - n_instants },
                               { .number = total },
                               { .number = n_instants },
                               { .number = n_tracks },
                           });
  return table;
}
