/* The analyses of random training runs, against a count of every single nanosecond. */

#include "analysis/wpl-analysis.h"
#include "wpl-test-trace.h"

#define HOST 100
#define AUTOGRAD_THREAD 101
#define N_GPUS 2
#define NEVER G_MININT64

static const char *const region_names[] = { "step", "layer", "loss" };

static const struct
{
  const char *name;
  WplKind kind;
} gpu_slices[] = {
  { "gemm", WPL_KIND_KERNEL },
  { "relu", WPL_KIND_KERNEL },
  { "ncclAllReduce", WPL_KIND_COLLECTIVE },
  { "copy", WPL_KIND_COPY },
  { "fill", WPL_KIND_MEMSET },
  { "wait", WPL_KIND_SYNC },
  { "step", WPL_KIND_GPU_ANNOTATION },
};

/* What the script knows about a piece of GPU work, and the analyses have to find out. */
typedef struct
{
  gint64 duration;
  gint64 launched_at;
  gint64 forward_at;
} Work;

typedef struct
{
  GRand *rand;
  gint64 now;
  GArray *events;
  GArray *work;
  GArray *forwards; /* the operators that the backward pass has yet to visit */
  WplTrace *trace;
} Run;

static WplTestEvent *
event_at (Run *run, guint index)
{
  return &g_array_index (run->events, WplTestEvent, index);
}

static guint
begin (Run *run, guint thread, const char *name, WplKind kind)
{
  WplTestEvent event = { HOST, thread, run->now++, 0, name, kind };

  return g_array_append_val (run->events, event)->len - 1;
}

static void
end (Run *run, guint index)
{
  event_at (run, index)->duration = run->now - event_at (run, index)->start;
  run->now += g_rand_int_range (run->rand, 0, 3);
}

static void
launch (Run *run, guint thread, gint64 forward_at)
{
  guint call = begin (run, thread, "launch", WPL_KIND_API);
  guint choice = g_rand_int_range (run->rand, 0, G_N_ELEMENTS (gpu_slices));
  WplTestEvent event = { .name = gpu_slices[choice].name,
                         .kind = gpu_slices[choice].kind,
                         .correlation = call + 1 };

  event.pid = g_rand_int_range (run->rand, 0, N_GPUS);
  event.tid = g_rand_int_range (run->rand, 7, 10);
  event.start = run->now + g_rand_int_range (run->rand, 0, 30);
  event.duration = g_rand_int_range (run->rand, 0, 40);
  event_at (run, call)->correlation = event.correlation;
  g_array_append_val (run->events, event);
  if (wpl_kind_is_gpu_work (event.kind))
    g_array_append_vals (run->work,
                         &(Work){ event.duration, event_at (run, call)->start, forward_at }, 1);
  end (run, call);
}

static void
run_backward (Run *run, guint thread)
{
  while (run->forwards->len > 0)
    {
      guint forward = g_array_index (run->forwards, guint, run->forwards->len - 1);
      guint engine = begin (run, thread, "evaluate_function", WPL_KIND_BACKWARD);
      guint node = begin (run, thread, "Backward0", WPL_KIND_OPERATOR);

      g_array_set_size (run->forwards, run->forwards->len - 1);
      event_at (run, node)->forward = forward + 1;
      launch (run, thread, event_at (run, forward)->start);
      end (run, node);
      if (g_rand_boolean (run->rand))
        launch (run, thread, event_at (run, forward)->start); /* adds up the gradients */
      end (run, engine);
    }
}

static void
run_block (Run *run, guint depth)
{
  for (int left = g_rand_int_range (run->rand, 1, 7); left > 0; left--)
    {
      int choice = g_rand_int_range (run->rand, 0, depth < 3 ? 9 : 6);
      guint slice;

      if (choice == 0)
        run_backward (run, g_rand_boolean (run->rand) ? AUTOGRAD_THREAD : HOST);
      else if (choice == 1)
        launch (run, HOST, NEVER);
      else if (choice == 2)
        {
          slice = begin (run, HOST, "step", WPL_KIND_ANNOTATION);
          event_at (run, slice)->flags = WPL_SLICE_INSTANT;
        }
      else if (choice < 6)
        {
          slice = begin (run, HOST, "aten::mm", WPL_KIND_OPERATOR);
          g_array_append_val (run->forwards, slice);
          launch (run, HOST, NEVER);
          end (run, slice);
        }
      else
        {
          slice = begin (run, HOST, region_names[choice - 6], WPL_KIND_ANNOTATION);
          run_block (run, depth + 1);
          end (run, slice);
        }
    }
}

static void
run_free (Run *run)
{
  g_array_unref (run->events);
  g_array_unref (run->work);
  g_array_unref (run->forwards);
  g_object_unref (run->trace);
  g_free (run);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Run, run_free)

static Run *
run_new (GRand *rand)
{
  Run *run = g_new0 (Run, 1);

  run->rand = rand;
  run->now = WPL_TEST_EPOCH;
  run->events = g_array_new (FALSE, FALSE, sizeof (WplTestEvent));
  run->work = g_array_new (FALSE, FALSE, sizeof (Work));
  run->forwards = g_array_new (FALSE, FALSE, sizeof (guint));
  run_block (run, 0);
  run_block (run, 0);
  run->trace = wpl_test_trace_new (event_at (run, 0), run->events->len, rand);
  run->now += 100; /* past the last GPU work */
  return run;
}

static gint64
number_at (const WplTable *table, guint row, const char *key)
{
  guint n_columns, column = 0;
  const WplColumn *columns = wpl_table_get_columns (table, &n_columns);

  while (!g_str_equal (columns[column].key, key))
    g_assert_cmpuint (++column, <, n_columns);
  g_assert_cmpuint (row, <, wpl_table_count_rows (table));
  return wpl_table_get_row (table, row)[column].number;
}

static guint
find_row (const WplTable *table, const char *name)
{
  guint row = 0;

  while (row < wpl_table_count_rows (table) &&
         !g_str_equal (wpl_table_get_row (table, row)[0].text, name))
    row++;
  return row;
}

static void
assert_falling (const WplTable *table, const char *key)
{
  for (guint row = 1; row < wpl_table_count_rows (table); row++)
    if (number_at (table, row - 1, key) == number_at (table, row, key))
      g_assert_cmpstr (wpl_table_get_row (table, row - 1)[0].text, <,
                       wpl_table_get_row (table, row)[0].text);
    else
      g_assert_cmpint (number_at (table, row - 1, key), >, number_at (table, row, key));
}

static gboolean
covers (const WplTestEvent *event, gint64 time)
{
  return event->start <= time && time < event->start + event->duration;
}

static void
totals (GRand *rand)
{
  g_autoptr (Run) run = run_new (rand);
  g_autoptr (WplTable) table = wpl_analyze_totals (run->trace);
  gint64 n_instants = 0, total = 0, last_end = WPL_TEST_EPOCH;

  for (guint i = 0; i < run->events->len; i++)
    {
      n_instants += event_at (run, i)->flags == WPL_SLICE_INSTANT;
      total += event_at (run, i)->duration;
      last_end = MAX (last_end, event_at (run, i)->start + event_at (run, i)->duration);
    }
  g_assert_cmpint (number_at (table, 0, "slices"), ==, run->events->len - n_instants);
  g_assert_cmpint (number_at (table, 0, "instants"), ==, n_instants);
  g_assert_cmpint (number_at (table, 0, "slice_ns"), ==, total);
  g_assert_cmpint (number_at (table, 0, "duration_ns"), ==, last_end - WPL_TEST_EPOCH);
}

/* Checks the row of the GPUs from @first_gpu to @last_gpu. FALSE if they did no work. */
static gboolean
check_device (Run *run, const WplTable *table, guint row, guint first_gpu, guint last_gpu)
{
  g_autofree guint *kinds_at = g_new0 (guint, run->now - WPL_TEST_EPOCH);
  gint64 kernels = 0, kernel_time = 0, busy = 0, compute = 0, communication = 0, overlap = 0;
  WplRange span = { G_MAXINT64, 0 };

  for (guint i = 0; i < run->events->len; i++)
    {
      const WplTestEvent *event = event_at (run, i);

      if (event->pid < first_gpu || event->pid > last_gpu || !wpl_kind_is_gpu_work (event->kind))
        continue;
      kernels += wpl_kind_is_kernel (event->kind);
      kernel_time += wpl_kind_is_kernel (event->kind) ? event->duration : 0;
      span.start = MIN (span.start, event->start);
      span.end = MAX (span.end, event->start + event->duration);
      for (gint64 time = event->start; covers (event, time); time++)
        kinds_at[time - WPL_TEST_EPOCH] |= 1 << event->kind;
    }
  if (span.start > span.end)
    return FALSE;

  for (gint64 i = 0; i < run->now - WPL_TEST_EPOCH; i++)
    {
      gboolean computes = (kinds_at[i] & 1 << WPL_KIND_KERNEL) != 0;
      gboolean communicates = (kinds_at[i] & 1 << WPL_KIND_COLLECTIVE) != 0;

      busy += kinds_at[i] != 0;
      compute += computes;
      communication += communicates;
      overlap += computes && communicates;
    }
  g_assert_cmpint (number_at (table, row, "kernels"), ==, kernels);
  g_assert_cmpint (number_at (table, row, "kernel_ns"), ==, kernel_time);
  g_assert_cmpint (number_at (table, row, "span_ns"), ==, span.end - span.start);
  g_assert_cmpint (number_at (table, row, "busy_ns"), ==, busy);
  g_assert_cmpint (number_at (table, row, "compute_ns"), ==, compute);
  g_assert_cmpint (number_at (table, row, "communication_ns"), ==, communication);
  g_assert_cmpint (number_at (table, row, "overlap_ns"), ==, overlap);
  return TRUE;
}

static void
devices (GRand *rand)
{
  g_autoptr (Run) run = run_new (rand);
  g_autoptr (WplTable) each = wpl_analyze_devices (run->trace);
  g_autoptr (WplTable) pooled = wpl_analyze_pooled_devices (run->trace);
  guint n_rows = 0;

  for (guint gpu = 0; gpu < N_GPUS; gpu++)
    n_rows += check_device (run, each, n_rows, gpu, gpu);
  g_assert_cmpuint (wpl_table_count_rows (each), ==, n_rows);
  if (!check_device (run, pooled, 0, 0, N_GPUS - 1))
    g_assert_cmpint (number_at (pooled, 0, "span_ns"), ==, 0);
}

static void
kernels (GRand *rand)
{
  g_autoptr (Run) run = run_new (rand);
  g_autoptr (WplTable) table = wpl_analyze_kernels (run->trace);
  guint n_rows = 0;

  for (guint choice = 0; choice < G_N_ELEMENTS (gpu_slices); choice++)
    {
      const char *name = gpu_slices[choice].name;
      gint64 count = 0, total = 0;

      for (guint i = 0; i < run->events->len; i++)
        if (wpl_kind_is_kernel (event_at (run, i)->kind) &&
            g_str_equal (event_at (run, i)->name, name))
          {
            count++;
            total += event_at (run, i)->duration;
          }
      if (count == 0)
        continue;
      n_rows++;
      g_assert_cmpint (number_at (table, find_row (table, name), "count"), ==, count);
      g_assert_cmpint (number_at (table, find_row (table, name), "total_ns"), ==, total);
      g_assert_cmpint (number_at (table, find_row (table, name), "mean_ns"), ==, total / count);
    }
  g_assert_cmpuint (wpl_table_count_rows (table), ==, n_rows);
  assert_falling (table, "total_ns");
}

static gboolean
is_region (const WplTestEvent *event, const char *name)
{
  return event->kind == WPL_KIND_ANNOTATION && event->flags == 0 && g_str_equal (event->name, name);
}

static gboolean
is_inside (Run *run, const char *name, gint64 time)
{
  for (guint i = 0; i < run->events->len; i++)
    if (is_region (event_at (run, i), name) && covers (event_at (run, i), time))
      return TRUE;
  return FALSE;
}

static void
regions (GRand *rand)
{
  g_autoptr (Run) run = run_new (rand);
  g_autoptr (WplTable) table = wpl_analyze_regions (run->trace);
  guint n_rows = 0;

  for (guint choice = 0; choice < G_N_ELEMENTS (region_names); choice++)
    {
      const char *name = region_names[choice];
      guint row = find_row (table, name);
      gint64 count = 0, cpu = 0, gpu = 0, backward = 0;

      for (guint i = 0; i < run->events->len; i++)
        if (is_region (event_at (run, i), name))
          {
            count++;
            cpu += event_at (run, i)->duration;
          }
      for (guint i = 0; i < run->work->len; i++)
        {
          Work work = g_array_index (run->work, Work, i);

          gpu += is_inside (run, name, work.launched_at) ? work.duration : 0;
          backward += is_inside (run, name, work.forward_at) ? work.duration : 0;
        }
      if (count == 0)
        continue;
      n_rows++;
      g_assert_cmpint (number_at (table, row, "count"), ==, count);
      g_assert_cmpint (number_at (table, row, "cpu_ns"), ==, cpu);
      g_assert_cmpint (number_at (table, row, "gpu_ns"), ==, gpu);
      g_assert_cmpint (number_at (table, row, "gpu_backward_ns"), ==, backward);
    }
  g_assert_cmpuint (wpl_table_count_rows (table), ==, n_rows);
  assert_falling (table, "cpu_ns");
}

static void
test_other_thread (void)
{
  static const WplTestEvent events[] = {
    { HOST, HOST, 0, 100, "step", WPL_KIND_ANNOTATION },
    { HOST, HOST, 0, 5, "launch", WPL_KIND_API, 0, 1 },
    { HOST, HOST + 5, 10, 5, "launch", WPL_KIND_API, 0, 2 },
    { HOST, HOST, 100, 5, "launch", WPL_KIND_API, 0, 3 },
    { 0, 7, 200, 1, "inside", WPL_KIND_KERNEL, 0, 1 },
    { 0, 7, 210, 2, "by a loader thread", WPL_KIND_KERNEL, 0, 2 },
    { 0, 7, 220, 4, "just after", WPL_KIND_KERNEL, 0, 3 },
  };
  g_autoptr (WplTrace) trace = wpl_test_trace_new (events, G_N_ELEMENTS (events), NULL);
  g_autoptr (WplTable) table = wpl_analyze_regions (trace);

  g_assert_cmpint (number_at (table, 0, "gpu_ns"), ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  wpl_test_add_property ("/analysis/totals", 50, totals);
  wpl_test_add_property ("/analysis/devices", 150, devices);
  wpl_test_add_property ("/analysis/kernels", 150, kernels);
  wpl_test_add_property ("/analysis/regions", 150, regions);
  g_test_add_func ("/analysis/region-gets-only-its-own-launches", test_other_thread);
  return g_test_run ();
}
