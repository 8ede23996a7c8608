#include <glib/gstdio.h>

#include "io/json/wpl-json-writer.h"
#include "io/wpl-load.h"
#include "wpl-test-trace.h"

#define PICK(rand, choices) ((choices)[g_rand_int_range (rand, 0, G_N_ELEMENTS (choices))])
#define GPU_PID 10

static char *folder;
static char *path;

static WplTrace *
load (void)
{
  g_autoptr (GError) error = NULL;
  WplTrace *trace = wpl_load (path, NULL, NULL, &error);

  g_assert_no_error (error);
  return trace;
}

static WplTrace *
load_text (const char *text)
{
  g_unlink (path);
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
  return load ();
}

static char *
read_file (void)
{
  char *text;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

static WplTrace *
write_and_load (WplTrace *trace, const WplRange *range)
{
  g_autoptr (GError) error = NULL;
  WplTrace *copy;

  /* Replacing a file waits for the disk. */
  g_unlink (path);
  wpl_json_write (trace, range, path, NULL, &error);
  g_assert_no_error (error);
  copy = load ();
  g_assert_true (wpl_warnings_is_empty (wpl_trace_get_warnings (copy)));
  return copy;
}

/* With an exponent, which the writer never uses. */
static void
append_time (GString *out, const char *key, gint64 time)
{
  g_string_append_printf (out, "\"%s\":%" G_GINT64_FORMAT "e-3,", key, time);
}

static void
open_event (GString *out, char phase, const char *category, const WplTestEvent *event, gint64 time)
{
  g_string_append_printf (out, ",\n{\"ph\":\"%c\",\"cat\":\"%s\",\"name\":\"%s\",", phase, category,
                          event->name);
  append_time (out, "ts", time);
  g_string_append_printf (out, "\"pid\":%u,\"tid\":%s,", event->pid,
                          event->tid == 9 ? "9" : "\"a \\\"tid\\\"\"");
}

static gint64
time_within (GRand *rand, const WplTestEvent *event)
{
  return event->start + g_rand_int_range (rand, 0, event->duration + 1);
}

static void
append_slice (GString *out, GRand *rand, const WplTestEvent *event, guint index)
{
  static const char *const host[] = { "cpu_op", "cuda_runtime", "user_annotation", "" };
  static const char *const gpu[] = { "kernel", "gpu_memcpy", "gpu_user_annotation", "cuda_sync" };
  static const char *const values[] = {
    "-7",   "1.50e3",          "123456789012345678901234567890",
    "null", "\"é\\n\\u0001\"", "{ \"a, b\":[1,\n\"\\\" :\"] }",
  };
  static const char *const endings[] = { "", "", ",\"tts\":1.5,\"cname\":\"good\"",
                                         ",\"cut\":\"end\"" };
  const char *category = event->pid == GPU_PID ? PICK (rand, gpu) : PICK (rand, host);
  gboolean is_instant = (event->flags & WPL_SLICE_INSTANT) != 0;
  gboolean is_async = event->pid != GPU_PID && g_rand_int_range (rand, 0, 8) == 0;
  gboolean is_launch = g_str_equal (category, "cuda_runtime") && !is_instant && !is_async;
  gboolean is_linked = is_launch || (event->pid == GPU_PID && !is_instant);
  /* Each launch has its own, and much work finds no launch. */
  guint correlation = 1 + (is_launch ? index : (guint) g_rand_int_range (rand, 0, 60));
  gboolean links_by_flow = is_linked && g_rand_int_range (rand, 0, 4) == 0;

  if (is_async)
    open_event (out, is_instant ? 'n' : 'b', "job", event, event->start);
  else
    open_event (out, is_instant ? 'i' : 'X', category, event, event->start);
  append_time (out, "dur", event->duration);
  g_string_append_printf (out, "\"id\":%u,\"args\":{\"\":%u,\"v\":%s", index, index,
                          PICK (rand, values));
  if (is_linked && !links_by_flow)
    g_string_append_printf (out, ",\"correlation\":%u", correlation);
  g_string_append_printf (out, "}%s}", is_instant ? "" : PICK (rand, endings));

  if (is_async && !is_instant)
    {
      open_event (out, 'e', "job", event, event->start + event->duration);
      g_string_append_printf (out, "\"id\":%u}", index);
    }
  else if (links_by_flow)
    {
      open_event (out, is_launch ? 's' : 'f', "ac2g", event, time_within (rand, event));
      g_string_append_printf (out, "\"id\":%u,\"bp\":\"e\"}", correlation);
    }
}

static void
append_flow (GString *out, GRand *rand, const WplTestEvent *from, WplTestEvent to, guint id)
{
  gboolean is_backward = from->pid != GPU_PID && to.pid != GPU_PID;
  const char *category = is_backward ? "fwdbwd" : "message";

  to.name = from->name;
  open_event (out, 's', category, from, time_within (rand, from));
  g_string_append_printf (out, "\"id\":%u}", id);
  open_event (out, 'f', category, &to, time_within (rand, &to));
  g_string_append_printf (out, "\"id\":%u%s}", id, g_rand_boolean (rand) ? ",\"bp\":\"e\"" : "");
}

static void
append_sample (GString *out, GRand *rand, const WplTestEvent *event)
{
  static const char *const values[] = { "0", "-3", "0.1", "0.30000000000000004", "1e300", "null" };

  open_event (out, 'C', "", event, event->start);
  g_string_append_printf (out, "\"args\":{\"used\":%s%s}}", PICK (rand, values),
                          g_rand_boolean (rand) ? ",\"free\":2" : "");
}

/* Slices carry their index as wpl_test_trace_get_event() expects it. */
static WplTrace *
random_trace (GRand *rand)
{
  g_autoptr (GArray) array = wpl_test_events_new (rand, g_rand_int_range (rand, 1, 120),
                                                  g_rand_boolean (rand) ? WPL_TEST_EPOCH : 0);
  WplTestEvent *events = (WplTestEvent *) (gpointer) array->data;
  guint count = array->len;
  g_autoptr (GString) out = g_string_new (
      "{\"top\": [1, {\"a\": null}], \"traceEvents\": [\n"
      "{\"ph\":\"M\",\"name\":\"process_labels\",\"pid\":10,\"args\":{\"labels\":\"GPU 3\"}},\n"
      "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":9,\"args\":{\"name\":\"host\"}},\n"
      "{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":9,\"tid\":9,\"args\":{\"name\":\"\\t\"}},\n"
      "{\"ph\":\"M\",\"name\":\"thread_sort_index\",\"pid\":9,\"tid\":9,\"args\":{\"sort_index\":4}"
      "}");

  for (guint i = 0; i < count; i++)
    {
      append_slice (out, rand, &events[i], i);
      /* A twin, which only the order of the file makes the inner one. */
      if (g_rand_int_range (rand, 0, 10) == 0)
        append_slice (out, rand, &events[i], count + i);
      if (g_rand_int_range (rand, 0, 3) == 0)
        append_flow (out, rand, &events[i], events[g_rand_int_range (rand, 0, count)], i);
      if (g_rand_int_range (rand, 0, 4) == 0)
        append_sample (out, rand, &events[i]);
    }
  return load_text (g_string_append (out, "]}")->str);
}

static void
whole_trace_is_the_same (GRand *rand)
{
  g_autoptr (WplTrace) trace = random_trace (rand);
  g_autoptr (WplTrace) copy = write_and_load (trace, NULL);
  g_autofree char *text = read_file ();
  g_autoptr (WplTrace) second_copy = write_and_load (copy, NULL);
  g_autofree char *second_text = read_file ();
  g_autofree char *expected = wpl_test_trace_describe (trace);
  g_autofree char *got = wpl_test_trace_describe (copy);

  wpl_test_assert_same_lines (got, expected);
  wpl_test_assert_same_lines (second_text, text);
}

static gboolean
overlaps (const WplSlices *slices, WplSliceId id, WplRange range)
{
  for (gint64 time = slices->start[id]; time < slices->start[id] + MAX (slices->duration[id], 1);
       time++)
    if (time >= range.start && time < range.end)
      return TRUE;
  return FALSE;
}

/* FALSE if the crop leaves the slice out. */
static gboolean
crop_by_brute_force (WplTrace *trace, WplSliceId id, WplRange range, WplRange *times)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  WplRange window = range;
  gboolean launches_kept_work = FALSE;

  for (WplSliceId work = 0; work < slices->count; work++)
    {
      if (!wpl_kind_is_gpu_work (wpl_slice_kind (slices, work)) || !overlaps (slices, work, range))
        continue;
      launches_kept_work |= slices->cause[work] == id;
      if (wpl_trace_get_track_of (trace, work) == wpl_trace_get_track_of (trace, id))
        window = (WplRange){ MIN (window.start, slices->start[work]),
                             MAX (window.end, wpl_slice_end (slices, work)) };
    }

  *times = (WplRange){ slices->start[id], wpl_slice_end (slices, id) };
  if (!overlaps (slices, id, range))
    return launches_kept_work;
  *times = (WplRange){ MAX (times->start, window.start), MIN (times->end, window.end) };
  return TRUE;
}

static void
check_slices (WplTrace *trace, WplTrace *crop, WplRange range)
{
  const WplSlices *before = wpl_trace_get_slices (trace);
  const WplSlices *after = wpl_trace_get_slices (crop);
  guint n_kept = 0;

  for (WplSliceId id = 0; id < before->count; id++)
    {
      WplSliceId kept, launch = before->cause[id];
      WplRange times;

      if (!crop_by_brute_force (trace, id, range, &times))
        continue;
      n_kept++;
      kept = wpl_test_trace_get_slice (crop, wpl_test_trace_get_event (trace, id));
      g_assert_cmpint (after->start[kept], ==, times.start);
      g_assert_cmpint (wpl_slice_end (after, kept), ==, times.end);
      g_assert_cmpuint (after->flags[kept], ==,
                        before->flags[id] |
                            (times.start != before->start[id] ? WPL_SLICE_CLIPPED : 0) |
                            (times.end != wpl_slice_end (before, id) ? WPL_SLICE_UNFINISHED : 0));
      g_assert_cmpstr (wpl_trace_get_track_of (crop, kept)->tid, ==,
                       wpl_trace_get_track_of (trace, id)->tid);

      if (!wpl_kind_is_gpu_work (wpl_slice_kind (before, id)))
        continue;
      g_assert_cmpint (after->duration[kept], ==, before->duration[id]);
      if (launch != WPL_NO_SLICE && after->cause[kept] != WPL_NO_SLICE)
        g_assert_cmpuint (wpl_test_trace_get_event (crop, after->cause[kept]), ==,
                          wpl_test_trace_get_event (trace, launch));
      else
        g_assert_cmpuint (after->cause[kept], ==, launch);
    }
  g_assert_cmpuint (after->count, ==, n_kept);
}

/* "none" before the counter's first sample. */
static char *
read_counter (WplTrace *trace, const char *pid, const WplTrack *like, gint64 time)
{
  guint count;
  const WplTrack *tracks = wpl_trace_get_tracks (trace, &count);
  const WplSample *latest = NULL;

  for (const WplTrack *track = tracks; count > 0 && track < tracks + count; track++)
    for (guint i = 0; i < track->n_samples; i++)
      {
        const WplSample *sample = &wpl_trace_get_samples (trace, NULL)[track->first_sample + i];

        if (g_str_equal (wpl_trace_get_processes (trace, NULL)[track->process].pid, pid) &&
            g_str_equal (track->tid, like->tid) && g_str_equal (track->name, like->name) &&
            sample->time <= time)
          latest = sample;
      }
  return latest != NULL ? g_strdup_printf ("%a", latest->value) : g_strdup ("none");
}

static void
check_counters (WplTrace *trace, WplTrace *crop, WplRange range, gint64 time)
{
  guint n_tracks, n_samples;
  const WplTrack *tracks = wpl_trace_get_tracks (trace, &n_tracks);
  const WplSample *samples = wpl_trace_get_samples (crop, &n_samples);

  for (guint i = 0; i < n_samples; i++)
    g_assert_true (samples[i].time >= range.start && samples[i].time < range.end);
  if (time >= range.end || range.start > wpl_trace_get_extent (trace).end)
    return;

  for (guint i = 0; i < n_tracks; i++)
    {
      const char *pid = wpl_trace_get_processes (trace, NULL)[tracks[i].process].pid;
      g_autofree char *expected = read_counter (trace, pid, &tracks[i], time);
      g_autofree char *got = read_counter (crop, pid, &tracks[i], time);

      g_assert_cmpstr (got, ==, expected);
    }
}

static gboolean
has_flow (WplTrace *trace, guint from_event, guint to_event)
{
  guint count;
  const WplFlow *flows = wpl_trace_get_flows (trace, &count);

  for (guint i = 0; i < count; i++)
    if (wpl_test_trace_get_event (trace, flows[i].from) == from_event &&
        wpl_test_trace_get_event (trace, flows[i].to) == to_event)
      return TRUE;
  return FALSE;
}

static gboolean
is_inside (const WplSlices *slices, WplSliceId id, WplRange range)
{
  return slices->start[id] > range.start && wpl_slice_end (slices, id) < range.end - 1;
}

static void
check_flows (WplTrace *trace, WplTrace *crop, WplRange range)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  guint count;
  const WplFlow *flows = wpl_trace_get_flows (trace, &count);

  for (guint i = 0; i < count; i++)
    if (is_inside (slices, flows[i].from, range) && is_inside (slices, flows[i].to, range))
      g_assert_true (has_flow (crop, wpl_test_trace_get_event (trace, flows[i].from),
                               wpl_test_trace_get_event (trace, flows[i].to)));

  flows = wpl_trace_get_flows (crop, &count);
  for (guint i = 0; i < count; i++)
    g_assert_true (has_flow (trace, wpl_test_trace_get_event (crop, flows[i].from),
                             wpl_test_trace_get_event (crop, flows[i].to)));
}

static void
crop_matches_brute_force (GRand *rand)
{
  g_autoptr (WplTrace) trace = random_trace (rand);
  WplRange extent = wpl_trace_get_extent (trace);
  int length = extent.end - extent.start;
  gint64 start =
      extent.start + g_rand_int_range (rand, -2, 3 + (length >> g_rand_boolean (rand) * 5));
  WplRange range = { start, start + g_rand_int_range (rand, 0, length + 2) };
  g_autoptr (WplTrace) crop = write_and_load (trace, &range);

  check_slices (trace, crop, range);
  check_flows (trace, crop, range);
  check_counters (trace, crop, range, start);
  check_counters (trace, crop, range, start + g_rand_int_range (rand, 0, range.end - start + 1));
}

/* Only a recording can hold these. */
static void
test_equal_ids_stay_apart (void)
{
  g_autoptr (WplBuilder) builder = wpl_builder_new ();
  guint host = wpl_builder_add_process (builder, "1");
  guint gpu = wpl_builder_add_process (builder, "1");
  const guint tracks[] = { wpl_builder_add_track (builder, host, "1", WPL_TRACK_THREAD),
                           wpl_builder_add_track (builder, gpu, "7", WPL_TRACK_STREAM),
                           wpl_builder_add_track (builder, gpu, "7", WPL_TRACK_STREAM) };
  const WplLabel labels[] = { { "op", "cpu_op", NULL, WPL_KIND_OPERATOR },
                              { "k", "kernel", NULL, WPL_KIND_KERNEL } };
  g_autoptr (WplTrace) trace = NULL;
  g_autoptr (WplTrace) copy = NULL;
  const WplProcess *processes;
  guint count;

  wpl_builder_get_process (builder, gpu)->model = "H100";
  for (guint i = 0; i < G_N_ELEMENTS (tracks); i++)
    wpl_builder_add_slice (
        builder, &(WplSliceRow){ .duration = 5,
                                 .track = tracks[i],
                                 .label = wpl_builder_add_label (builder, &labels[i > 0]) });
  trace = wpl_builder_finish (builder, NULL, NULL);
  copy = write_and_load (trace, NULL);

  processes = wpl_trace_get_processes (copy, &count);
  g_assert_cmpuint (count, ==, 2);
  g_assert_cmpstr (processes[0].model, ==, "");
  g_assert_cmpstr (wpl_trace_get_tracks (copy, NULL)[0].tid, ==, processes[0].pid);
  g_assert_cmpstr (processes[1].pid, ==, "1");
  g_assert_cmpstr (processes[1].model, ==, "H100");
  g_assert_cmpuint (processes[1].n_tracks, ==, 2);
}

static void
test_cancelling_keeps_the_old_file (void)
{
  static const char old[] = "[{\"ph\":\"i\",\"ts\":1}]";
  g_autoptr (WplTrace) trace = load_text (old);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  g_autoptr (GDir) files = NULL;
  g_autofree char *text = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_false (wpl_json_write (trace, NULL, path, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  text = read_file ();
  g_assert_cmpstr (text, ==, old);
  files = g_dir_open (folder, 0, NULL);
  g_assert_nonnull (g_dir_read_name (files));
  g_assert_null (g_dir_read_name (files));
}

int
main (int argc, char **argv)
{
  int status;

  g_test_init (&argc, &argv, NULL);
  folder = g_dir_make_tmp ("warpline-XXXXXX", NULL);
  g_assert_nonnull (folder);
  path = g_build_filename (folder, "trace.json", NULL);

  wpl_test_add_property ("/json-writer/whole-trace-is-the-same", 60, whole_trace_is_the_same);
  wpl_test_add_property ("/json-writer/crop-matches-brute-force", 100, crop_matches_brute_force);
  g_test_add_func ("/json-writer/equal-ids-stay-apart", test_equal_ids_stay_apart);
  g_test_add_func ("/json-writer/cancelling-keeps-the-old-file",
                   test_cancelling_keeps_the_old_file);
  status = g_test_run ();

  g_unlink (path);
  g_rmdir (folder);
  g_free (path);
  g_free (folder);
  return status;
}
