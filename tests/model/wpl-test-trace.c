#include "wpl-test-trace.h"

static guint
track_of (WplBuilder *builder, GHashTable *known, const WplTestEvent *event)
{
  g_autofree char *pid = g_strdup_printf ("%u", event->pid);
  g_autofree char *tid = g_strdup_printf ("%u", event->tid);
  g_autofree char *both = g_strconcat (pid, "/", tid, NULL);

  if (!g_hash_table_contains (known, pid))
    g_hash_table_insert (known, g_strdup (pid),
                         GUINT_TO_POINTER (wpl_builder_add_process (builder, pid)));
  if (!g_hash_table_contains (known, both))
    {
      guint process = GPOINTER_TO_UINT (g_hash_table_lookup (known, pid));
      guint track = wpl_builder_add_track (builder, process, tid, WPL_TRACK_THREAD);

      g_hash_table_insert (known, g_strdup (both), GUINT_TO_POINTER (track));
    }
  return GPOINTER_TO_UINT (g_hash_table_lookup (known, both));
}

static guint32
label_of (WplBuilder *builder, GHashTable *known, const WplTestEvent *event)
{
  g_autofree char *key = g_strdup_printf ("%s:%u", event->name, event->kind);
  WplLabel label = { wpl_builder_intern (builder, event->name), "", NULL, event->kind };

  if (!g_hash_table_contains (known, key))
    g_hash_table_insert (known, g_strdup (key),
                         GUINT_TO_POINTER (wpl_builder_add_label (builder, &label)));
  return GPOINTER_TO_UINT (g_hash_table_lookup (known, key));
}

static void
add_event (WplBuilder *builder, GHashTable *known, const WplTestEvent *events, guint index)
{
  const WplTestEvent *event = &events[index];
  g_autoptr (GByteArray) args = g_byte_array_new ();
  WplSliceRow row = { .start = event->start,
                      .duration = event->duration,
                      .correlation = event->correlation,
                      .flags = event->flags };

  wpl_args_append_integer (args, WPL_EMPTY_STRING, index);
  wpl_args_finish (args);
  row.track = track_of (builder, known, event);
  row.label = label_of (builder, known, event);
  row.args = wpl_builder_add_args (builder, args->data, args->len);
  wpl_builder_add_slice (builder, &row);

  if (event->forward != 0)
    {
      const WplTestEvent *forward = &events[event->forward - 1];
      WplFlowPoint point = { event->start, index, row.track, .kind = WPL_FLOW_BACKWARD,
                             .role = WPL_FLOW_FINISH };

      wpl_builder_add_flow_point (builder, &point);
      point.time = forward->start;
      point.track = track_of (builder, known, forward);
      point.role = WPL_FLOW_START;
      wpl_builder_add_flow_point (builder, &point);
    }
}

WplTrace *
wpl_test_trace_new (const WplTestEvent *events, guint count, GRand *shuffle)
{
  g_autoptr (WplBuilder) builder = wpl_builder_new ();
  g_autoptr (GHashTable) known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree guint *order = g_new0 (guint, count);
  g_autoptr (GError) error = NULL;
  WplTrace *trace;

  for (guint i = 0; i < count; i++)
    {
      guint other = shuffle != NULL ? (guint) g_rand_int_range (shuffle, 0, i + 1) : i;

      order[i] = order[other];
      order[other] = i;
    }
  for (guint i = 0; i < count; i++)
    add_event (builder, known, events, order[i]);

  trace = wpl_builder_finish (builder, NULL, &error);
  g_assert_no_error (error);
  return trace;
}

guint
wpl_test_trace_get_event (WplTrace *trace, WplSliceId slice)
{
  WplArg arg;

  g_assert_cmpuint (slice, <, wpl_trace_get_slices (trace)->count);
  g_assert_true (wpl_args_find (wpl_trace_get_args (trace, slice), WPL_EMPTY_STRING, &arg));
  return arg.integer;
}

WplSliceId
wpl_test_trace_get_slice (WplTrace *trace, guint event)
{
  WplSliceId slice = 0;

  while (wpl_test_trace_get_event (trace, slice) != event)
    slice++;
  return slice;
}

GArray *
wpl_test_events_new (GRand *rand, guint count, gint64 origin)
{
  static const char *const names[] = { "a", "b", "c" };
  GArray *events = g_array_new (FALSE, FALSE, sizeof (WplTestEvent));
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  /* From so crowded that most slices share an edge, to so sparse that few meet. */
  int span = 2 << g_rand_int_range (rand, 0, 12);

  for (guint i = 0; i < count; i++)
    {
      WplTestEvent event = { 0 };

      event.pid = g_rand_int_range (rand, 9, 11);
      event.tid = g_rand_int_range (rand, 9, 11);
      event.start = origin + g_rand_int_range (rand, -span, span);
      event.duration = g_rand_int_range (rand, 0, 1 << g_rand_int_range (rand, 0, 9));
      event.name = names[g_rand_int_range (rand, 0, G_N_ELEMENTS (names))];
      if (event.duration == 0 && g_rand_boolean (rand))
        event.flags = WPL_SLICE_INSTANT;

      if (g_hash_table_add (taken,
                            g_strdup_printf ("%u %u %" G_GINT64_FORMAT " %" G_GINT64_FORMAT,
                                             event.pid, event.tid, event.start, event.duration)))
        g_array_append_val (events, event);
    }
  return events;
}

void
wpl_test_append_args (WplTrace *trace, WplSliceId id, GString *out)
{
  const guint8 *args = wpl_trace_get_args (trace, id);
  WplArg arg;

  while (wpl_args_next (&args, &arg))
    {
      g_string_append_printf (out,
                              " %s=", wpl_strings_get (wpl_trace_get_strings (trace), arg.key));
      wpl_arg_append_json (&arg, wpl_trace_get_strings (trace), out);
    }
}

static void
describe_slice (WplTrace *trace, WplSliceId id, GString *out)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  const WplLabel *label = wpl_slice_label (slices, id);

  g_string_append_printf (out,
                          "slice %u: %s/%s kind %u at %" G_GINT64_FORMAT " for %" G_GINT64_FORMAT
                          " flags %u parent %d cause %d",
                          id, label->category, label->name, label->kind, slices->start[id],
                          slices->duration[id], slices->flags[id], (int) slices->parent[id],
                          (int) slices->cause[id]);
  wpl_test_append_args (trace, id, out);
  g_string_append_c (out, '\n');
}

static void
describe_track (WplTrace *trace, const WplTrack *track, GString *out)
{
  const WplProcess *process = &wpl_trace_get_processes (trace, NULL)[track->process];

  g_string_append_printf (out, "track %s (%s) kind %u of %s (%s, %s) kind %u\n", track->tid,
                          track->name, track->kind, process->pid, process->name, process->model,
                          process->kind);
  for (guint i = 0; i < track->n_lanes; i++)
    {
      const WplLane *lane = &wpl_trace_get_lanes (trace, NULL)[track->first_lane + i];

      g_string_append_printf (out, "lane %u\n", i);
      for (WplSliceId id = lane->first; id < lane->end; id++)
        describe_slice (trace, id, out);
    }
  for (guint i = 0; i < track->n_samples; i++)
    {
      WplSample sample = wpl_trace_get_samples (trace, NULL)[track->first_sample + i];

      g_string_append_printf (out, "sample %" G_GINT64_FORMAT " %.17g\n", sample.time,
                              sample.value);
    }
}

char *
wpl_test_trace_describe (WplTrace *trace)
{
  GString *out = g_string_new (NULL);
  guint n_tracks, n_flows, n_entries;
  const WplTrack *tracks = wpl_trace_get_tracks (trace, &n_tracks);
  const WplFlow *flows = wpl_trace_get_flows (trace, &n_flows);
  const WplEntry *metadata = wpl_trace_get_metadata (trace, &n_entries);
  const WplWarning *warnings = wpl_trace_get_warnings (trace)->of;

  for (guint i = 0; i < n_tracks; i++)
    describe_track (trace, &tracks[i], out);
  for (guint i = 0; i < n_flows; i++)
    g_string_append_printf (out, "flow %s from %u to %u\n",
                            wpl_strings_get (wpl_trace_get_strings (trace), flows[i].name),
                            flows[i].from, flows[i].to);
  for (guint i = 0; i < n_entries; i++)
    g_string_append_printf (out, "metadata %s %s\n", metadata[i].key, metadata[i].text);
  for (WplWarningCause cause = 0; cause < WPL_N_WARNINGS; cause++)
    if (warnings[cause].count != 0)
      g_string_append_printf (out, "warning %s %" G_GUINT64_FORMAT " at %" G_GUINT64_FORMAT "\n",
                              wpl_warning_cause_get_id (cause), warnings[cause].count,
                              warnings[cause].offset);
  return g_string_free (out, FALSE);
}

void
wpl_test_assert_same_lines (const char *got, const char *expected)
{
  g_auto (GStrv) got_lines = NULL;
  g_auto (GStrv) expected_lines = NULL;

  if (g_str_equal (got, expected))
    return;
  got_lines = g_strsplit (got, "\n", -1);
  expected_lines = g_strsplit (expected, "\n", -1);
  for (guint i = 0; got_lines[i] != NULL || expected_lines[i] != NULL; i++)
    g_assert_cmpstr (got_lines[i], ==, expected_lines[i]);
}

void
wpl_test_run_property (gconstpointer property)
{
  const WplTestProperty *self = property;

  for (guint seed = 0; seed < self->n_seeds * (g_test_thorough () ? 100 : 1); seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);

      g_test_message ("seed %u", seed);
      self->check (rand);
    }
}
