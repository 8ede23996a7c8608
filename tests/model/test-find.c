/* The searches that the timeline draws with, against a look at every slice. */

#include "model/wpl-zoom-index.h"
#include "wpl-test-trace.h"

static WplSliceId
scan_for_longest (const gint64 *durations, WplSliceId first, WplSliceId end)
{
  WplSliceId longest = first;

  for (WplSliceId id = first; id < end; id++)
    if (durations[id] > durations[longest])
      longest = id;
  return longest;
}

static void
zoom_index_finds_longest (GRand *rand)
{
  /* On and beside the sizes at which the index gains a level. */
  static const guint32 counts[] = { 1, 15, 16, 17, 255, 256, 257, 4095, 4096, 4097, 70000 };
  int variety = 1 << g_rand_int_range (rand, 0, 20);

  for (guint i = 0; i < G_N_ELEMENTS (counts); i++)
    {
      g_autofree gint64 *durations = g_new0 (gint64, counts[i]);
      WplZoomIndex index;

      for (guint32 id = 0; id < counts[i]; id++)
        durations[id] = g_rand_int_range (rand, 0, variety);
      wpl_zoom_index_init (&index, durations, counts[i]);

      for (guint query = 0; query < 40; query++)
        {
          WplSliceId first = query % 4 == 0 ? 0 : g_rand_int_range (rand, 0, counts[i]);
          WplSliceId end =
              query % 5 == 0 ? counts[i] : (guint32) g_rand_int_range (rand, first, counts[i]) + 1;

          g_assert_cmpuint (wpl_zoom_index_find_longest (&index, first, end), ==,
                            scan_for_longest (durations, first, end));
        }
      wpl_zoom_index_clear (&index);
    }
}

static WplTrace *
random_trace (GRand *rand)
{
  g_autoptr (GArray) events = wpl_test_events_new (rand, 800, WPL_TEST_EPOCH);

  return wpl_test_trace_new ((WplTestEvent *) (gpointer) events->data, events->len, NULL);
}

/* On or beside an edge of a slice, where mistakes by one would show. */
static gint64
random_time (GRand *rand, const WplSlices *slices)
{
  WplSliceId id = g_rand_int_range (rand, 0, slices->count);
  gint64 edge = g_rand_boolean (rand) ? slices->start[id] : wpl_slice_end (slices, id);

  return edge + g_rand_int_range (rand, -1, 2);
}

static void
lane_searches (GRand *rand)
{
  g_autoptr (WplTrace) trace = random_trace (rand);
  const WplSlices *slices = wpl_trace_get_slices (trace);

  for (guint query = 0; query < 500; query++)
    {
      const WplLane *lane =
          wpl_trace_get_lane_of (trace, g_rand_int_range (rand, 0, slices->count));
      gint64 time = random_time (rand, slices);
      WplSliceId from = g_rand_int_range (rand, lane->first, lane->end + 1);
      WplSliceId end = g_rand_int_range (rand, from, lane->end + 1);
      WplSliceId reaching = lane->first;
      WplSliceId starting = from;

      while (reaching < lane->end && wpl_slice_end (slices, reaching) < time)
        reaching++;
      while (starting < end && slices->start[starting] < time)
        starting++;

      g_assert_cmpuint (wpl_trace_find_reaching (trace, lane, time), ==, reaching);
      g_assert_cmpuint (wpl_trace_find_starting (trace, from, end, time), ==, starting);
      if (from < end)
        g_assert_cmpuint (wpl_trace_find_longest (trace, from, end), ==,
                          scan_for_longest (slices->duration, from, end));
    }
}

static void
running_slice (GRand *rand)
{
  g_autoptr (WplTrace) trace = random_trace (rand);
  const WplSlices *slices = wpl_trace_get_slices (trace);

  for (guint query = 0; query < 500; query++)
    {
      const WplTrack *track =
          wpl_trace_get_track_of (trace, g_rand_int_range (rand, 0, slices->count));
      gint64 time = random_time (rand, slices);
      WplSliceId deepest = WPL_NO_SLICE;

      for (WplSliceId id = track->first_slice; id < track->first_slice + track->n_slices; id++)
        if (slices->start[id] <= time && time < wpl_slice_end (slices, id))
          deepest = id;
      g_assert_cmpuint (wpl_trace_find_running (trace, track, time), ==, deepest);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  wpl_test_add_property ("/find/zoom-index", 12, zoom_index_finds_longest);
  wpl_test_add_property ("/find/in-a-lane", 40, lane_searches);
  wpl_test_add_property ("/find/running", 40, running_slice);
  return g_test_run ();
}
