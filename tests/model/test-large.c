/* Traces large enough for the builder to use several threads, radix sorting and huge pages. */

#include "model/wpl-args.h"
#include "wpl-test-trace.h"

#define N_STEPS 70000
#define STEP_LENGTH 20

/* A step is an operator, the launch inside it, and its kernel. */
enum
{
  OPERATOR,
  LAUNCH,
  KERNEL,
  N_PARTS
};

static WplBuilder *
fill_builder (GRand *rand, guint n_threads)
{
  static const WplKind kinds[] = { WPL_KIND_OPERATOR, WPL_KIND_API, WPL_KIND_KERNEL };
  WplBuilder *builder = wpl_builder_new ();
  guint process = wpl_builder_add_process (builder, "1");
  g_autofree guint *order = g_new (guint, N_STEPS * N_PARTS);
  g_autoptr (GByteArray) args = g_byte_array_new ();

  for (guint i = 0; i <= n_threads; i++)
    {
      g_autofree char *tid = g_strdup_printf ("%u", i);

      wpl_builder_add_track (builder, process, tid, WPL_TRACK_THREAD);
    }
  for (guint part = 0; part < N_PARTS; part++)
    wpl_builder_add_label (builder, &(WplLabel){ "", "", NULL, kinds[part] });
  for (guint i = 0; i < N_STEPS * N_PARTS; i++)
    {
      guint other = g_rand_int_range (rand, 0, (gint32) i + 1);

      order[i] = other < i ? order[other] : i;
      order[other] = i;
    }

  for (guint i = 0; i < N_STEPS * N_PARTS; i++)
    {
      guint step = order[i] / N_PARTS, part = order[i] % N_PARTS;
      WplSliceRow row = {
        .start = WPL_TEST_EPOCH + step * STEP_LENGTH + (part == KERNEL),
        .duration = 10 - part,
        .correlation = part != OPERATOR ? step + 1 : 0,
        .track = part == KERNEL ? n_threads : step % n_threads,
        .label = part,
        .flags = step % 2 != 0 ? WPL_SLICE_CLIPPED : 0,
      };

      wpl_args_append_integer (g_byte_array_set_size (args, 0), WPL_EMPTY_STRING, order[i]);
      wpl_args_finish (args);
      row.args = wpl_builder_add_args (builder, args->data, args->len);
      wpl_builder_add_slice (builder, &row);
    }
  return builder;
}

static gint64
get_event (WplTrace *trace, WplSliceId slice)
{
  WplArg arg;

  return slice != WPL_NO_SLICE &&
                 wpl_args_find (wpl_trace_get_args (trace, slice), WPL_EMPTY_STRING, &arg)
             ? arg.integer
             : -1;
}

static void
check_trace (WplTrace *trace, guint n_threads)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);

  g_assert_cmpuint (slices->count, ==, N_STEPS * N_PARTS);
  for (WplSliceId id = 0; id < slices->count; id++)
    {
      gint64 event = get_event (trace, id);
      gint64 step = event / N_PARTS, part = event % N_PARTS;
      const WplLane *lane = wpl_trace_get_lane_of (trace, id);

      g_assert_cmpint (slices->start[id], ==,
                       WPL_TEST_EPOCH + step * STEP_LENGTH + (part == KERNEL));
      g_assert_cmpint (slices->duration[id], ==, 10 - part);
      g_assert_cmpint (slices->label[id], ==, part);
      g_assert_cmpint (slices->flags[id], ==, step % 2 != 0 ? WPL_SLICE_CLIPPED : 0);
      g_assert_cmpint (get_event (trace, slices->parent[id]), ==, part == LAUNCH ? event - 1 : -1);
      g_assert_cmpint (get_event (trace, slices->cause[id]), ==, part == KERNEL ? event - 1 : -1);
      g_assert_cmpint (lane->track, ==, part == KERNEL ? n_threads : step % n_threads);
      g_assert_true (id == lane->first || slices->start[id - 1] < slices->start[id]);
    }
}

static void
every_column_is_in_place (GRand *rand)
{
  for (guint n_threads = 1; n_threads < N_STEPS; n_threads *= 200)
    {
      g_autoptr (WplBuilder) builder = fill_builder (rand, n_threads);
      g_autoptr (WplTrace) trace = wpl_builder_finish (builder, NULL, NULL);

      check_trace (trace, n_threads);
    }
}

typedef struct
{
  GCancellable *cancellable;
  gulong microseconds;
} Canceller;

static gpointer
cancel_later (gpointer data)
{
  Canceller *canceller = data;

  g_usleep (canceller->microseconds);
  g_cancellable_cancel (canceller->cancellable);
  return NULL;
}

/* Whichever stage it lands in, there is a whole trace or none. */
static void
cancelling_leaves_nothing_half_done (GRand *rand)
{
  g_autoptr (WplBuilder) builder = fill_builder (rand, 3);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  Canceller canceller = { cancellable,
                          g_rand_int_range (rand, 0, 1 << g_rand_int_range (rand, 11, 17)) };
  GThread *thread = g_thread_new ("canceller", cancel_later, &canceller);
  g_autoptr (GError) error = NULL;
  g_autoptr (WplTrace) trace = wpl_builder_finish (builder, cancellable, &error);

  g_thread_join (thread);
  if (trace != NULL)
    check_trace (trace, 3);
  else
    g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  wpl_test_add_property ("/large/every-column-is-in-place", 1, every_column_is_in_place);
  wpl_test_add_property ("/large/cancelling-leaves-nothing-half-done", 12,
                         cancelling_leaves_nothing_half_done);
  return g_test_run ();
}
