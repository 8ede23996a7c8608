/* The parts of the timeline that need no display: bars, rows, ruler and painter. */

#include "widgets/wpl-bars.h"
#include "widgets/wpl-painter.h"
#include "widgets/wpl-palette.h"
#include "widgets/wpl-ruler.h"
#include "wpl-test-trace.h"

static WplTrace *
new_random_trace (GRand *rand)
{
  g_autoptr (GArray) events =
      wpl_test_events_new (rand, g_rand_int_range (rand, 1, 600), WPL_TEST_EPOCH);

  return wpl_test_trace_new ((const WplTestEvent *) events->data, events->len, NULL);
}

static WplTimeScale
new_random_scale (GRand *rand, WplTrace *trace)
{
  WplRange extent = wpl_trace_get_extent (trace);
  gint32 length = (gint32) (extent.end - extent.start) + 20;
  gint64 start = extent.start - 10 + g_rand_int_range (rand, 0, length);

  return (WplTimeScale){ { start, start + g_rand_int_range (rand, 8, length) },
                         g_rand_int_range (rand, 1, 300) };
}

static void
check_lane (WplTrace *trace, const WplLane *lane, const WplTimeScale *scale)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  g_autofree gboolean *is_covered = g_new0 (gboolean, scale->width);
  g_autofree gint64 *shown_duration = g_new0 (gint64, scale->width);
  WplBars bars = wpl_bars_of_lane (trace, lane, scale);
  WplBar bar, own;
  int previous_left = -1;

  while (wpl_bars_next (&bars, &bar))
    {
      WplBars again = wpl_bars_of_lane (trace, lane, scale);

      g_assert_cmpint (bar.left, >, previous_left);
      g_assert_cmpint (bar.right, >, bar.left);
      g_assert_cmpint (bar.right, <=, scale->width);
      g_assert_true (wpl_bar_init (&own, slices, bar.slice, scale));
      g_assert_cmpint (own.left, ==, bar.left);
      g_assert_cmpuint (wpl_bars_pick (&again, bar.left, 3), ==, bar.slice);
      for (int x = bar.left; x < bar.right; x++)
        is_covered[x] = TRUE;
      shown_duration[bar.left] =
          bar.right - bar.left > 1 ? G_MAXINT64 : slices->duration[bar.slice];
      previous_left = bar.left;
    }

  for (WplSliceId slice = lane->first; slice < lane->end; slice++)
    if (wpl_bar_init (&own, slices, slice, scale))
      {
        for (int x = own.left; x < own.right; x++)
          g_assert_true (is_covered[x]);
        g_assert_cmpint (shown_duration[own.left], >=, slices->duration[slice]);
      }
}

static void
check_bars_hide_nothing (GRand *rand)
{
  g_autoptr (WplTrace) trace = new_random_trace (rand);
  WplTimeScale scale = new_random_scale (rand, trace);
  guint n_lanes;
  const WplLane *lanes = wpl_trace_get_lanes (trace, &n_lanes);

  for (guint i = 0; i < n_lanes; i++)
    check_lane (trace, &lanes[i], &scale);
}

static void
check_rows_reveal_every_lane (GRand *rand)
{
  g_autoptr (WplTrace) trace = new_random_trace (rand);
  int lane_height = g_rand_int_range (rand, 1, 30);
  g_autoptr (WplRows) rows = wpl_rows_new (trace, lane_height);
  guint n_lanes;
  const WplLane *lanes = wpl_trace_get_lanes (trace, &n_lanes);

  for (guint i = 0; i < n_lanes; i++)
    {
      gint64 top;

      wpl_rows_toggle (
          rows,
          wpl_rows_find (rows, g_rand_int_range (rand, 0, (gint32) wpl_rows_get_height (rows))));
      top = wpl_rows_reveal (rows, &lanes[i]);
      g_assert_true (wpl_rows_find_lane (rows, top) == &lanes[i]);
      g_assert_true (wpl_rows_find_lane (rows, top + lane_height - 1) == &lanes[i]);
    }
  g_assert_null (wpl_rows_find (rows, -1));
  g_assert_null (wpl_rows_find (rows, wpl_rows_get_height (rows)));
}

static void
check_ticks_are_round (GRand *rand)
{
  gint64 length = (gint64) pow (10, g_rand_double_range (rand, 1, 18));
  gint64 start = WPL_TEST_EPOCH + g_rand_int_range (rand, -1000000, 1000000);
  WplTimeScale scale = { { start, start + length }, g_rand_int_range (rand, 400, 4000) };
  WplTicks ticks = wpl_ruler_place_ticks (&scale, WPL_TEST_EPOCH, 80);
  gint64 leading = ticks.step;
  gint64 last = ticks.first + (ticks.count - 1) * ticks.step;
  double spacing = (double) ticks.step * scale.width / (double) length;

  while (leading % 10 == 0)
    leading /= 10;
  g_assert_true (leading == 1 || leading == 2 || leading == 5);
  g_assert_true (spacing >= 79.99 && (spacing <= 200.01 || ticks.step == 1));
  g_assert_cmpint ((ticks.first - WPL_TEST_EPOCH) % ticks.step, ==, 0);
  g_assert_true (ticks.first >= start && ticks.first - ticks.step < start);
  g_assert_true (last <= scale.view.end && last + ticks.step > scale.view.end);
}

/* One nanosecond in a view of an hour, at both densities: drawn, in its colour, where it is picked.
 */
static void
test_shortest_slice_is_drawn (void)
{
  const WplTestEvent event = { 1, 1, WPL_TEST_EPOCH, 1, "brief", WPL_KIND_KERNEL };
  g_autoptr (WplTrace) trace = wpl_test_trace_new (&event, 1, NULL);
  g_autoptr (PangoFontMap) fonts = pango_cairo_font_map_new ();
  g_autoptr (GObject) context = G_OBJECT (pango_font_map_create_context (fonts));
  g_autoptr (WplPainter) painter = wpl_painter_new (trace, PANGO_CONTEXT (context), FALSE);
  const WplMetrics *metrics = wpl_painter_get_metrics (painter);
  g_autoptr (WplRows) rows = wpl_rows_new (trace, metrics->lane_height);
  WplColor color = wpl_palette_color_slice (wpl_palette_get (FALSE),
                                            wpl_slice_label (wpl_trace_get_slices (trace), 0));

  for (int density = 1; density <= 2; density++)
    {
      WplScene scene = { rows,         { WPL_TEST_EPOCH - WPL_HOUR / 3, WPL_TEST_EPOCH + WPL_HOUR },
                         WPL_NO_SLICE, 0,
                         600,          200,
                         density };
      cairo_surface_t *image =
          cairo_image_surface_create (CAIRO_FORMAT_ARGB32, 600 * density, 200 * density);
      const WplColor *pixels = (const WplColor *) cairo_image_surface_get_data (image);
      int n_colored = 0;
      cairo_t *cr;

      cairo_surface_set_device_scale (image, density, density);
      cr = cairo_create (image);
      wpl_painter_paint (painter, &scene, cr);
      g_assert_cmpint (cairo_status (cr), ==, CAIRO_STATUS_SUCCESS);
      cairo_destroy (cr);
      cairo_surface_flush (image);

      for (int y = 0; y < 200 * density; y++)
        for (int x = 0; x < 600 * density; x++)
          if (pixels[y * 600 * density + x] == color)
            {
              n_colored++;
              g_assert_cmpuint (wpl_painter_pick_slice (painter, &scene, (double) x / density,
                                                        (double) y / density),
                                ==, 0);
            }
      g_assert_cmpint (n_colored, ==, (metrics->lane_height - 1) * density);
      cairo_surface_destroy (image);
    }
}

static double
get_luminance (WplColor color)
{
  static const double weights[] = { 0.0722, 0.7152, 0.2126 };
  double sum = 0;

  for (guint i = 0; i < 3; i++)
    sum += weights[i] * pow ((color >> 8 * i & 0xFF) / 255.0, 2.2);
  return sum;
}

/* 4.5 is the contrast that WCAG asks of small text. */
static void
check_titles_are_readable (GRand *rand)
{
  g_autofree char *name = g_strdup_printf ("%u", g_rand_int (rand));
  WplLabel label = { name, "", NULL, g_rand_int_range (rand, 0, WPL_N_KINDS) };
  const WplPalette *palette = wpl_palette_get (g_rand_boolean (rand));
  double fill = get_luminance (wpl_palette_color_slice (palette, &label)) + 0.05;
  double text =
      get_luminance (label.kind == WPL_KIND_REGION ? palette->region_text : palette->text) + 0.05;

  g_assert_cmpfloat (MAX (fill / text, text / fill), >=, 4.5);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  wpl_test_add_property ("/timeline/bars-hide-nothing", 300, check_bars_hide_nothing);
  wpl_test_add_property ("/timeline/rows-reveal-every-lane", 50, check_rows_reveal_every_lane);
  wpl_test_add_property ("/timeline/ticks-are-round", 2000, check_ticks_are_round);
  wpl_test_add_property ("/timeline/titles-are-readable", 5000, check_titles_are_readable);
  g_test_add_func ("/timeline/shortest-slice-is-drawn", test_shortest_slice_is_drawn);
  return g_test_run ();
}
