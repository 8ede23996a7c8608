#include "model/wpl-sort.h"
#include "wpl-test-trace.h"

static gint64
random_key (GRand *rand, int shape, guint index)
{
  static const gint64 extremes[] = { G_MININT64, G_MININT64 + 1, 0, G_MAXINT64 - 1, G_MAXINT64 };

  switch (shape)
    {
    case 0:
      return extremes[g_rand_int_range (rand, 0, G_N_ELEMENTS (extremes))];
    case 1:
      return -(gint64) index / 3;
    case 2: /* sorted runs, as profilers write them */
      return index % 211;
    case 3:
      return (gint64) index + g_rand_int_range (rand, -3, 3);
    default:
      return g_rand_int (rand);
    }
}

static void
sort_is_stable (GRand *rand)
{
  int shape = g_rand_int_range (rand, 0, 5);
  guint count = g_rand_int_range (rand, 0, g_rand_boolean (rand) ? 60 : 2000);
  g_autofree gint64 *keys = g_new0 (gint64, count);
  g_autofree WplSortItem *items = g_new0 (WplSortItem, count);

  for (guint i = 0; i < count; i++)
    {
      keys[i] = random_key (rand, shape, i);
      items[i] = (WplSortItem){ keys[i], i };
    }
  wpl_sort (items, count);

  /* Pairs that rise strictly and all come from the input are a permutation of it. */
  for (guint i = 0, n_below = 0; i < count; i++)
    {
      g_assert_cmpint (items[i].key, ==, keys[items[i].value]);
      if (i > 0 && items[i - 1].key == items[i].key)
        g_assert_cmpuint (items[i - 1].value, <, items[i].value);
      else if (i > 0)
        {
          g_assert_cmpint (items[i - 1].key, <, items[i].key);
          n_below = i;
        }
      g_assert_cmpuint (wpl_sort_count_below (items, count, items[i].key), ==, n_below);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  wpl_test_add_property ("/sort/is-stable", 200, sort_is_stable);
  return g_test_run ();
}
