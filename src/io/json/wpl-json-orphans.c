#include "io/json/wpl-json-orphans.h"

#include "model/wpl-sort.h"

typedef struct
{
  WplStringId id;
  WplStringId old_id;
  WplStringId correlation;
} Keys;

static gint64
find_integer (const guint8 *args, WplStringId key)
{
  WplArg arg;

  return wpl_args_find (args, key, &arg) && arg.type == WPL_ARG_INTEGER ? arg.integer : 0;
}

static gint64
find_id (const guint8 *args, const Keys *keys)
{
  gint64 id = find_integer (args, keys->id);

  return id != 0 ? id : find_integer (args, keys->old_id);
}

static GArray *
list_orphans (WplTrace *trace, const Keys *keys)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  GArray *orphans = g_array_new (FALSE, FALSE, sizeof (WplSortItem));
  guint n_tracks;
  const WplTrack *tracks = wpl_trace_get_tracks (trace, &n_tracks);

  for (const WplTrack *track = tracks; track != NULL && track < tracks + n_tracks; track++)
    for (WplSliceId id = track->first_slice;
         track->kind == WPL_TRACK_STREAM && id < track->first_slice + track->n_slices; id++)
      if (slices->cause[id] == WPL_NO_SLICE && wpl_kind_is_gpu_work (wpl_slice_kind (slices, id)))
        {
          const guint8 *args = wpl_trace_get_args (trace, id);
          WplSortItem item = { find_id (args, keys), id };

          /* Some versions write the correlation here, which may equal an unrelated operator's id.
           */
          if (item.key != 0 && item.key != find_integer (args, keys->correlation))
            g_array_append_val (orphans, item);
        }
  return orphans;
}

static GArray *
list_operators (WplTrace *trace, const Keys *keys)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  GArray *operators = g_array_new (FALSE, FALSE, sizeof (WplSortItem));

  for (WplSliceId id = 0; id < slices->count; id++)
    {
      WplKind kind = wpl_slice_kind (slices, id);
      WplSortItem item = { 0, id };

      if (kind == WPL_KIND_OPERATOR || kind == WPL_KIND_BACKWARD || kind == WPL_KIND_ANNOTATION ||
          kind == WPL_KIND_REGION)
        item.key = find_id (wpl_trace_get_args (trace, id), keys);
      if (item.key != 0)
        g_array_append_val (operators, item);
    }
  wpl_sort ((WplSortItem *) (gpointer) operators->data, operators->len);
  return operators;
}

void
wpl_json_link_orphans (WplTrace *trace)
{
  WplStrings *strings = wpl_trace_get_strings (trace);
  Keys keys = { wpl_strings_add (strings, "External id"), wpl_strings_add (strings, "external id"),
                wpl_strings_add (strings, "correlation") };
  g_autoptr (GArray) orphans = list_orphans (trace, &keys);
  g_autoptr (GArray) operators = orphans->len > 0 ? list_operators (trace, &keys) : NULL;

  for (guint i = 0; i < orphans->len && operators->len > 0; i++)
    {
      WplSortItem orphan = g_array_index (orphans, WplSortItem, i);
      const WplSortItem *items = (const WplSortItem *) (gpointer) operators->data;
      gsize first = wpl_sort_count_below (items, operators->len, orphan.key);

      /* In merged traces an id can name several operators, and then it says nothing. */
      if (wpl_sort_count_below (items, operators->len, orphan.key + 1) == first + 1)
        wpl_trace_get_slices (trace)->cause[orphan.value] = items[first].value;
    }
}
