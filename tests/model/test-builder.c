#include <math.h>

#include "wpl-test-trace.h"

#define EVENTS(array) ((const WplTestEvent *) (gpointer) (array)->data)

static GArray *
random_events (GRand *rand)
{
  gint64 origin = g_rand_boolean (rand) ? WPL_TEST_EPOCH : 0;

  return wpl_test_events_new (rand, g_rand_int_range (rand, 1, 400), origin);
}

static void
order_does_not_matter (GRand *rand)
{
  g_autoptr (GArray) events = random_events (rand);
  g_autoptr (WplTrace) plain = wpl_test_trace_new (EVENTS (events), events->len, NULL);
  g_autoptr (WplTrace) shuffled = wpl_test_trace_new (EVENTS (events), events->len, rand);
  g_autofree char *expected = wpl_test_trace_describe (plain);
  g_autofree char *got = wpl_test_trace_describe (shuffled);

  wpl_test_assert_same_lines (got, expected);
}

static void
no_slice_is_lost (GRand *rand)
{
  g_autoptr (GArray) events = random_events (rand);
  g_autoptr (WplTrace) trace = wpl_test_trace_new (EVENTS (events), events->len, rand);
  const WplSlices *slices = wpl_trace_get_slices (trace);
  WplRange extent = { G_MAXINT64, G_MININT64 };

  g_assert_cmpuint (slices->count, ==, events->len);
  for (guint i = 0; i < events->len; i++)
    {
      const WplTestEvent *event = &EVENTS (events)[i];
      WplSliceId id = wpl_test_trace_get_slice (trace, i);
      const WplTrack *track = wpl_trace_get_track_of (trace, id);
      const WplProcess *process = &wpl_trace_get_processes (trace, NULL)[track->process];

      g_assert_cmpint (slices->start[id], ==, event->start);
      g_assert_cmpint (slices->duration[id], ==, event->duration);
      g_assert_cmpuint (slices->flags[id], ==, event->flags);
      g_assert_cmpstr (wpl_slice_label (slices, id)->name, ==, event->name);
      g_assert_cmpuint (g_ascii_strtoull (track->tid, NULL, 10), ==, event->tid);
      g_assert_cmpuint (g_ascii_strtoull (process->pid, NULL, 10), ==, event->pid);
      extent.start = MIN (extent.start, event->start);
      extent.end = MAX (extent.end, event->start + event->duration);
    }
  g_assert_cmpint (wpl_trace_get_extent (trace).start, ==, extent.start);
  g_assert_cmpint (wpl_trace_get_extent (trace).end, ==, extent.end);
}

static void
lanes_never_overlap (GRand *rand)
{
  g_autoptr (GArray) events = random_events (rand);
  g_autoptr (WplTrace) trace = wpl_test_trace_new (EVENTS (events), events->len, rand);
  const WplSlices *slices = wpl_trace_get_slices (trace);
  guint n_lanes;
  const WplLane *lanes = wpl_trace_get_lanes (trace, &n_lanes);
  WplSliceId next = 0;

  for (guint i = 0; i < n_lanes; i++)
    {
      const WplTrack *track = &wpl_trace_get_tracks (trace, NULL)[lanes[i].track];

      g_assert_cmpuint (i - track->first_lane, <, track->n_lanes);
      g_assert_cmpuint (lanes[i].first, ==, next);
      g_assert_cmpuint (lanes[i].end, >, next);
      for (; next < lanes[i].end; next++)
        {
          g_assert_true (wpl_trace_get_lane_of (trace, next) == &lanes[i]);
          g_assert_cmpuint (next - track->first_slice, <, track->n_slices);
          if (next > lanes[i].first)
            g_assert_cmpint (wpl_slice_end (slices, next - 1), <=, slices->start[next]);
        }
    }
  g_assert_cmpuint (next, ==, slices->count);
}

/* Of the slices around @id, the one that starts last, and then the shortest. */
static WplSliceId
find_parent (WplTrace *trace, WplSliceId id)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  const WplTrack *track = wpl_trace_get_track_of (trace, id);
  WplSliceId best = WPL_NO_SLICE;

  for (WplSliceId at = track->first_slice; at < track->first_slice + track->n_slices; at++)
    {
      if (at == id || slices->start[at] > slices->start[id] ||
          wpl_slice_end (slices, at) < wpl_slice_end (slices, id) ||
          wpl_slice_end (slices, at) == slices->start[id])
        continue;
      if (best == WPL_NO_SLICE || slices->start[at] > slices->start[best] ||
          (slices->start[at] == slices->start[best] &&
           slices->duration[at] < slices->duration[best]))
        best = at;
    }
  return best;
}

static void
parents_contain_children (GRand *rand)
{
  g_autoptr (GArray) events = random_events (rand);
  g_autoptr (WplTrace) trace = wpl_test_trace_new (EVENTS (events), events->len, rand);
  const WplSlices *slices = wpl_trace_get_slices (trace);

  for (WplSliceId id = 0; id < slices->count; id++)
    {
      g_assert_cmpuint (slices->parent[id], ==, find_parent (trace, id));
      if (slices->parent[id] != WPL_NO_SLICE)
        g_assert_true (wpl_trace_get_lane_of (trace, slices->parent[id]) <
                       wpl_trace_get_lane_of (trace, id));
    }
}

/* The latest launch with its correlation that is not after it, or else the first. */
static WplSliceId
find_launch (WplTrace *trace, const WplTestEvent *events, guint count, const WplTestEvent *work)
{
  guint found = G_MAXUINT;

  for (guint i = 0; i < count && work->correlation != 0; i++)
    if (g_str_equal (events[i].name, "launch") && events[i].correlation == work->correlation &&
        (found == G_MAXUINT || events[i].start <= work->start))
      found = i;
  return found != G_MAXUINT ? wpl_test_trace_get_slice (trace, found) : WPL_NO_SLICE;
}

static void
work_is_linked_to_its_launch (GRand *rand)
{
  static const WplKind kinds[] = { WPL_KIND_KERNEL, WPL_KIND_COLLECTIVE, WPL_KIND_COPY,
                                   WPL_KIND_MEMSET, WPL_KIND_SYNC };
  WplTestEvent events[150];
  g_autoptr (WplTrace) trace = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (events); i += 3)
    {
      gint64 time = WPL_TEST_EPOCH + 10 * i;
      guint64 correlation = g_rand_int_range (rand, 0, 30);
      guint thread = g_rand_int_range (rand, 1, 3);
      WplTestEvent *work = &events[i + 2];

      events[i] = (WplTestEvent){ 1, thread, time, 9, "launch", WPL_KIND_API, 0, correlation };
      events[i + 1] =
          (WplTestEvent){ 1, thread, time + 1, 5, "driver", WPL_KIND_API, 0, correlation };
      *work = (WplTestEvent){ 0, 7, .duration = 20, .name = "work" };
      work->start = WPL_TEST_EPOCH + 10 * g_rand_int_range (rand, 0, G_N_ELEMENTS (events));
      work->kind = kinds[g_rand_int_range (rand, 0, G_N_ELEMENTS (kinds))];
      work->correlation = g_rand_int_range (rand, 0, 30);
    }

  trace = wpl_test_trace_new (events, G_N_ELEMENTS (events), rand);
  for (guint i = 0; i < G_N_ELEMENTS (events); i++)
    g_assert_cmpuint (wpl_trace_get_slices (trace)->cause[wpl_test_trace_get_slice (trace, i)], ==,
                      events[i].kind == WPL_KIND_API
                          ? WPL_NO_SLICE
                          : find_launch (trace, events, G_N_ELEMENTS (events), &events[i]));
}

static void
test_backward_link (void)
{
  static const WplTestEvent events[] = {
    { 1, 1, 10, 10, "aten::mm", WPL_KIND_OPERATOR },
    { 1, 2, 50, 20, "evaluate_function", WPL_KIND_BACKWARD },
    { 1, 2, 52, 10, "MmBackward0", WPL_KIND_OPERATOR, .forward = 1 },
  };
  g_autoptr (WplTrace) trace = wpl_test_trace_new (events, G_N_ELEMENTS (events), NULL);
  guint n_flows;
  const WplFlow *flows = wpl_trace_get_flows (trace, &n_flows);

  g_assert_cmpuint (wpl_trace_get_slices (trace)->cause[wpl_test_trace_get_slice (trace, 1)], ==,
                    wpl_test_trace_get_slice (trace, 0));
  g_assert_cmpuint (n_flows, ==, 1);
  g_assert_cmpuint (wpl_test_trace_get_event (trace, flows[0].from), ==, 0);
  g_assert_cmpuint (wpl_test_trace_get_event (trace, flows[0].to), ==, 2);
}

/* Ten flows of different names among five slices, after @n_strings unrelated strings. */
static char *
describe_flows (guint n_strings)
{
  g_autoptr (WplBuilder) builder = wpl_builder_new ();
  guint process = wpl_builder_add_process (builder, "1");
  guint track = wpl_builder_add_track (builder, process, "1", WPL_TRACK_THREAD);
  guint32 label = wpl_builder_add_label (builder, &(WplLabel){ .name = "", .category = "" });
  g_autoptr (WplTrace) trace = NULL;

  for (guint i = 0; i < n_strings; i++)
    wpl_builder_intern (builder, (char[]){ 'A' + i, '\0' });
  for (guint i = 0; i < 5; i++)
    wpl_builder_add_slice (builder, &(WplSliceRow){ 10 * i, 5, .track = track, .label = label });
  for (guint i = 0; i < 10; i++)
    {
      WplFlowPoint point = { 10 * (i % 3), 1, track, .kind = WPL_FLOW_BACKWARD };

      point.name = wpl_strings_add (wpl_builder_get_strings (builder), (char[]){ 'a' + i, '\0' });
      wpl_builder_add_flow_point (builder, &point);
      point.time = 30 + 10 * (i % 2);
      point.role = WPL_FLOW_FINISH;
      wpl_builder_add_flow_point (builder, &point);
    }
  trace = wpl_builder_finish (builder, NULL, NULL);
  return wpl_test_trace_describe (trace);
}

/* A reader's threads race to intern strings, so their ids differ from load to load. */
static void
test_string_ids (void)
{
  g_autofree char *expected = describe_flows (0);

  g_assert_nonnull (strstr (expected, "flow j from 0 to 4"));
  for (guint n_strings = 1; n_strings < 10; n_strings++)
    {
      g_autofree char *got = describe_flows (n_strings);

      wpl_test_assert_same_lines (got, expected);
    }
}

static void
test_equal_slices (void)
{
  static const WplTestEvent events[] = { { 1, 1, 10, 5, "outer" }, { 1, 1, 10, 5, "inner" } };
  g_autoptr (WplTrace) trace = wpl_test_trace_new (events, G_N_ELEMENTS (events), NULL);

  g_assert_cmpuint (wpl_trace_get_slices (trace)->parent[wpl_test_trace_get_slice (trace, 1)], ==,
                    wpl_test_trace_get_slice (trace, 0));
}

static void
test_open_slice (void)
{
  static const WplTestEvent events[] = { { 1, 1, 10, WPL_DURATION_OPEN, "open" },
                                         { 1, 2, 30, 12, "last" } };
  g_autoptr (WplTrace) trace = wpl_test_trace_new (events, G_N_ELEMENTS (events), NULL);
  WplSliceId id = wpl_test_trace_get_slice (trace, 0);

  g_assert_cmpint (wpl_trace_get_slices (trace)->duration[id], ==, 32);
  g_assert_cmpuint (wpl_trace_get_slices (trace)->flags[id], ==, WPL_SLICE_UNFINISHED);
}

static void
test_display_order (void)
{
  static const WplTestEvent events[] = {
    { 0, 12, 0, 1, "k", WPL_KIND_KERNEL },
    { 0, 7, 0, 1, "k", WPL_KIND_KERNEL },
    { 100, 3, 0, 1, "a" },
    { 99, 4, 0, 1, "a" },
  };
  g_autoptr (WplTrace) trace = wpl_test_trace_new (events, G_N_ELEMENTS (events), NULL);
  g_autoptr (GString) titles = g_string_new (NULL);
  guint n_tracks;
  const WplTrack *tracks = wpl_trace_get_tracks (trace, &n_tracks);

  for (guint i = 0; i < n_tracks; i++)
    {
      g_autofree char *process =
          wpl_process_dup_title (&wpl_trace_get_processes (trace, NULL)[tracks[i].process]);
      g_autofree char *track = wpl_track_dup_title (&tracks[i]);

      g_string_append_printf (titles, "%s, %s; ", process, track);
    }
  g_assert_cmpstr (titles->str, ==,
                   "Process 99, Thread 4; Process 100, Thread 3; "
                   "GPU 0, Stream 7; GPU 0, Stream 12; ");
}

static void
test_samples (void)
{
  g_autoptr (WplBuilder) builder = wpl_builder_new ();
  guint process = wpl_builder_add_process (builder, "1");
  guint power = wpl_builder_add_track (builder, process, "power", WPL_TRACK_COUNTER);
  guint memory = wpl_builder_add_track (builder, process, "memory", WPL_TRACK_COUNTER);
  g_autoptr (WplTrace) trace = NULL;
  g_autofree char *text = NULL;

  wpl_builder_add_track (builder, wpl_builder_add_process (builder, "2"), "2", WPL_TRACK_THREAD);
  wpl_builder_add_sample (builder, power, 30, 3);
  wpl_builder_add_sample (builder, memory, 20, NAN);
  wpl_builder_add_sample (builder, power, 10, 1.5);
  trace = wpl_builder_finish (builder, NULL, NULL);
  text = wpl_test_trace_describe (trace);

  wpl_test_assert_same_lines (text, "track memory () kind 3 of 1 (, ) kind 0\n"
                                    "sample 20 nan\n"
                                    "track power () kind 3 of 1 (, ) kind 0\n"
                                    "sample 10 1.5\n"
                                    "sample 30 3\n");
  g_assert_cmpint (wpl_trace_get_extent (trace).start, ==, 10);
  g_assert_cmpint (wpl_trace_get_extent (trace).end, ==, 30);
}

static void
test_empty (void)
{
  g_autoptr (WplTrace) trace = wpl_test_trace_new (NULL, 0, NULL);
  g_autofree char *text = wpl_test_trace_describe (trace);

  g_assert_cmpstr (text, ==, "");
  g_assert_cmpint (wpl_trace_get_extent (trace).start, ==, 0);
  g_assert_cmpint (wpl_trace_get_extent (trace).end, ==, 0);
}

static void
test_cancelled (void)
{
  g_autoptr (WplBuilder) builder = wpl_builder_new ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  WplSliceRow row = { .duration = 1 };

  row.track = wpl_builder_add_track (builder, wpl_builder_add_process (builder, "1"), "1",
                                     WPL_TRACK_THREAD);
  row.label = wpl_builder_add_label (builder, &(WplLabel){ .name = "", .category = "" });
  wpl_builder_add_slice (builder, &row);
  g_cancellable_cancel (cancellable);

  g_assert_null (wpl_builder_finish (builder, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  wpl_test_add_property ("/builder/order-does-not-matter", 60, order_does_not_matter);
  wpl_test_add_property ("/builder/no-slice-is-lost", 40, no_slice_is_lost);
  wpl_test_add_property ("/builder/lanes-never-overlap", 100, lanes_never_overlap);
  wpl_test_add_property ("/builder/parents-contain-children", 100, parents_contain_children);
  wpl_test_add_property ("/builder/work-is-linked-to-its-launch", 60, work_is_linked_to_its_launch);
  g_test_add_func ("/builder/backward-is-linked-to-forward", test_backward_link);
  g_test_add_func ("/builder/string-ids-do-not-matter", test_string_ids);
  g_test_add_func ("/builder/first-of-equal-slices-is-the-parent", test_equal_slices);
  g_test_add_func ("/builder/open-slice-lasts-to-the-end", test_open_slice);
  g_test_add_func ("/builder/display-order", test_display_order);
  g_test_add_func ("/builder/samples", test_samples);
  g_test_add_func ("/builder/empty", test_empty);
  g_test_add_func ("/builder/cancelled", test_cancelled);
  return g_test_run ();
}
