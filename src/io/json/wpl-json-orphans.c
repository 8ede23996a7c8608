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

static void
link_work (WplTrace *trace)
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

static gboolean
lacks_backward_flows (const WplSlices *slices)
{
  gboolean has_backward = FALSE;

  for (WplSliceId id = 0; id < slices->count; id++)
    if (wpl_slice_kind (slices, id) == WPL_KIND_BACKWARD)
      {
        if (slices->cause[id] != WPL_NO_SLICE)
          return FALSE;
        has_backward = TRUE;
      }
  return has_backward;
}

/* The forward operators and the backward steps of @process, by sequence number and then by time. */
static GArray *
list_numbered (WplTrace *trace, const WplProcess *process)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  const WplTrack *tracks = wpl_trace_get_tracks (trace, NULL) + process->first_track;
  const WplTrack *last = tracks + process->n_tracks - 1;
  WplStringId number_key = wpl_strings_add (wpl_trace_get_strings (trace), "Sequence number");
  WplStringId thread_key = wpl_strings_add (wpl_trace_get_strings (trace), "Fwd thread id");
  GArray *numbered = g_array_new (FALSE, FALSE, sizeof (WplSortItem));
  WplSortItem *items;
  WplArg arg;

  for (WplSliceId id = tracks->first_slice; id < last->first_slice + last->n_slices; id++)
    {
      WplKind kind = wpl_slice_kind (slices, id);
      const guint8 *args = wpl_trace_get_args (trace, id);

      /* The node inside a backward step is an operator too, but names a forward thread. */
      if ((kind == WPL_KIND_BACKWARD ||
           (kind == WPL_KIND_OPERATOR && find_integer (args, thread_key) == 0)) &&
          wpl_args_find (args, number_key, &arg) && arg.type == WPL_ARG_INTEGER && arg.integer >= 0)
        g_array_append_vals (numbered, &(WplSortItem){ slices->start[id], id }, 1);
    }

  items = (WplSortItem *) (gpointer) numbered->data;
  wpl_sort (items, numbered->len);
  for (guint i = 0; i < numbered->len; i++)
    items[i].key = find_integer (wpl_trace_get_args (trace, items[i].value), number_key);
  wpl_sort (items, numbered->len);
  return numbered;
}

/* Every operator carries the number of the next node to be made, so the last with it made the node.
 */
static void
link_backward (WplTrace *trace, const WplProcess *process)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  g_autoptr (GArray) numbered = list_numbered (trace, process);
  WplSortItem forward = { -1, WPL_NO_SLICE };

  for (guint i = 0; i < numbered->len; i++)
    {
      WplSortItem item = g_array_index (numbered, WplSortItem, i);

      if (wpl_slice_kind (slices, item.value) != WPL_KIND_BACKWARD)
        forward = item;
      else if (item.key == forward.key)
        slices->cause[item.value] = forward.value;
    }
}

void
wpl_json_link_orphans (WplTrace *trace)
{
  guint n_processes;
  const WplProcess *processes = wpl_trace_get_processes (trace, &n_processes);

  link_work (trace);
  if (!lacks_backward_flows (wpl_trace_get_slices (trace)))
    return;
  for (guint i = 0; i < n_processes; i++)
    if (processes[i].kind == WPL_PROCESS_HOST)
      link_backward (trace, &processes[i]);
}
