#include <math.h>

#include "model/wpl-selection.h"
#include "wpl-test-trace.h"

static WplSelection *
select_trace (gint64 start, gint64 duration, gboolean has_untimed_slice)
{
  g_autoptr (WplBuilder) builder = wpl_builder_new ();
  WplSelection *selection = wpl_selection_new ();
  WplSliceRow row = { .start = start, .duration = duration };
  g_autoptr (WplTrace) trace = NULL;

  row.track = wpl_builder_add_track (builder, wpl_builder_add_process (builder, "1"), "1",
                                     WPL_TRACK_THREAD);
  row.label = wpl_builder_add_label (builder, &(WplLabel){ .name = "", .category = "" });
  wpl_builder_add_slice (builder, &row);
  if (has_untimed_slice)
    {
      row.start = 0;
      row.duration = 100;
      wpl_builder_add_slice (builder, &row);
      wpl_builder_distrust_zero (builder);
      wpl_warnings_add (wpl_builder_get_warnings (builder), WPL_WARNING_ZERO_TIMESTAMP, 1, 0);
    }
  trace = wpl_builder_finish (builder, NULL, NULL);
  wpl_selection_set_trace (selection, trace);
  return selection;
}

static void
assert_view (WplSelection *selection, gint64 start, gint64 end)
{
  g_assert_cmpint (wpl_selection_get_view (selection).start, ==, start);
  g_assert_cmpint (wpl_selection_get_view (selection).end, ==, end);
}

static void
move_at_random (GRand *rand, WplSelection *selection)
{
  static const WplRange ranges[] = { { 0, 0 },
                                     { -WPL_TIME_MAX, WPL_TIME_MAX },
                                     { -WPL_TIME_MAX, -WPL_TIME_MAX },
                                     { WPL_TIME_MAX, WPL_TIME_MAX },
                                     { WPL_TEST_EPOCH, WPL_TEST_EPOCH + 77 } };
  double amount = g_rand_double_range (rand, -1, 1);
  gboolean is_huge = g_rand_int_range (rand, 0, 5) == 0;
  WplRange range = ranges[g_rand_int_range (rand, 0, G_N_ELEMENTS (ranges))];
  int move = g_rand_int_range (rand, 0, 8);

  if (move == 0)
    wpl_selection_set_view (selection, range);
  else if (move == 1)
    wpl_selection_frame (selection, range);
  else if (move < 5)
    wpl_selection_pan (selection, amount * (is_huge ? 1e30 : 1));
  else
    wpl_selection_zoom (selection, pow (is_huge ? 1e30 : 4, amount), g_rand_double (rand));
}

static void
view_stays_in_bounds (GRand *rand)
{
  static const WplRange extents[] = {
    { WPL_TEST_EPOCH, WPL_TEST_EPOCH },
    { WPL_TEST_EPOCH, WPL_TEST_EPOCH + 1000 },
    { WPL_TEST_EPOCH, WPL_TEST_EPOCH + WPL_HOUR },
    { 1, WPL_TEST_EPOCH },
    { WPL_TIME_MAX - 1, WPL_TIME_MAX },
    { -WPL_TIME_MAX, WPL_TIME_MAX },
  };

  for (guint i = 0; i < G_N_ELEMENTS (extents); i++)
    {
      g_autoptr (WplSelection) selection =
          select_trace (extents[i].start, extents[i].end - extents[i].start, FALSE);
      WplRange whole = wpl_selection_get_view (selection);

      g_assert_cmpint (whole.start, <=, extents[i].start);
      g_assert_cmpint (whole.end, >=, extents[i].end);
      for (guint step = 0; step < 200; step++)
        {
          WplRange view;

          move_at_random (rand, selection);
          view = wpl_selection_get_view (selection);
          g_assert_cmpint (view.start, >=, whole.start);
          g_assert_cmpint (view.start, <, view.end);
          g_assert_cmpint (view.end, <=, whole.end);
        }
      wpl_selection_zoom (selection, 1e30, g_rand_double (rand));
      assert_view (selection, whole.start, whole.end);
    }
}

static void
test_exact (void)
{
  g_autoptr (WplSelection) selection = select_trace (WPL_TEST_EPOCH, WPL_HOUR, FALSE);
  gint64 at = WPL_TEST_EPOCH + WPL_MINUTE + 1;

  wpl_selection_set_view (selection, (WplRange){ at, at + 100 });
  assert_view (selection, at, at + 100);
  wpl_selection_pan (selection, 0.01);
  assert_view (selection, at + 1, at + 101);
  wpl_selection_zoom (selection, 0.2, 0.25);
  assert_view (selection, at + 21, at + 41);
  wpl_selection_zoom (selection, 1.001, 0);
  assert_view (selection, at + 21, at + 42);
  wpl_selection_zoom (selection, 0.999, 1);
  assert_view (selection, at + 22, at + 42);
  wpl_selection_frame (selection, (WplRange){ at, at + 1000 });
  assert_view (selection, at - 100, at + 1100);
}

static void
test_far_jump (void)
{
  g_autoptr (WplSelection) selection = select_trace (WPL_TEST_EPOCH, 1000, TRUE);

  assert_view (selection, WPL_TEST_EPOCH - 10, WPL_TEST_EPOCH + 1010);
  wpl_selection_frame (selection, (WplRange){ 0, 100 });
  assert_view (selection, -10, 110);
  wpl_selection_frame (selection, (WplRange){ WPL_TEST_EPOCH + 1, WPL_TEST_EPOCH + 101 });
  assert_view (selection, WPL_TEST_EPOCH - 9, WPL_TEST_EPOCH + 111);
}

static void
test_frame_short_range (void)
{
  g_autoptr (WplSelection) selection = select_trace (WPL_TEST_EPOCH, 1000, FALSE);

  wpl_selection_frame (selection, (WplRange){ WPL_TEST_EPOCH + 50, WPL_TEST_EPOCH + 50 });
  assert_view (selection, WPL_TEST_EPOCH + 42, WPL_TEST_EPOCH + 58);
}

static void
count (guint *counter)
{
  ++*counter;
}

static void
test_signals (void)
{
  g_autoptr (WplSelection) selection = select_trace (WPL_TEST_EPOCH, 1000, FALSE);
  guint n_views = 0, n_slices = 0;

  g_signal_connect_swapped (selection, "view-changed", G_CALLBACK (count), &n_views);
  g_signal_connect_swapped (selection, "notify::slice", G_CALLBACK (count), &n_slices);

  wpl_selection_pan (selection, 1);
  wpl_selection_zoom (selection, 2, 0.5);
  g_assert_cmpuint (n_views, ==, 0);
  wpl_selection_zoom (selection, 0.5, 0.5);
  g_assert_cmpuint (n_views, ==, 1);

  wpl_selection_set_slice (selection, 0);
  wpl_selection_set_slice (selection, 0);
  g_assert_cmpuint (n_slices, ==, 1);
  wpl_selection_set_trace (selection, NULL);
  g_assert_cmpuint (n_slices, ==, 2);
  g_assert_cmpuint (wpl_selection_get_slice (selection), ==, WPL_NO_SLICE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  wpl_test_add_property ("/selection/view-stays-in-bounds", 50, view_stays_in_bounds);
  g_test_add_func ("/selection/moves-keep-nanoseconds", test_exact);
  g_test_add_func ("/selection/far-jumps-keep-nanoseconds", test_far_jump);
  g_test_add_func ("/selection/an-instant-can-be-framed", test_frame_short_range);
  g_test_add_func ("/selection/only-changes-are-announced", test_signals);
  return g_test_run ();
}
