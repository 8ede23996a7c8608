#include "model/wpl-sort.h"
#include "model/wpl-table.h"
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
    case 4: /* clusters within clusters */
      return (gint64) ((guint64) g_rand_int (rand) << g_rand_int_range (rand, 0, 33) >>
                       g_rand_int_range (rand, 0, 2) * 40);
    default:
      return g_rand_int (rand);
    }
}

static void
sort_is_stable (GRand *rand)
{
  int shape = g_rand_int_range (rand, 0, 6);
  guint count = g_rand_int_range (rand, 0, 2 << g_rand_int_range (rand, 4, 15));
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

static void
table_is_sorted_by_number_then_name (GRand *rand)
{
  static const WplColumn columns[] = { { "name", NULL, WPL_COLUMN_TEXT },
                                       { "total", NULL, WPL_COLUMN_COUNT } };
  static const char *const pieces[] = { "a", "b", "é", "12345678", "1234567" };
  static const gint64 totals[] = { 0, 1, G_MAXINT64, WPL_NO_VALUE };
  g_autoptr (WplTable) table = wpl_table_new (columns, G_N_ELEMENTS (columns));
  guint count = g_rand_int_range (rand, 0, 1500);

  for (guint i = 0; i < count; i++)
    {
      g_autoptr (GString) name = g_string_new (NULL);

      for (int n = g_rand_int_range (rand, 0, 6); n > 0; n--)
        g_string_append (name, pieces[g_rand_int_range (rand, 0, G_N_ELEMENTS (pieces))]);
      wpl_table_append (
          table,
          (WplCell[]){ { .text = name->str },
                       { .number = totals[g_rand_int_range (rand, 0, G_N_ELEMENTS (totals))] } });
    }
  wpl_table_sort_falling (table, 1);

  g_assert_cmpuint (wpl_table_count_rows (table), ==, count);
  for (guint i = 1; i < count; i++)
    {
      const WplCell *above = wpl_table_get_row (table, i - 1);
      const WplCell *below = wpl_table_get_row (table, i);

      g_assert_cmpint (above[1].number, >=, below[1].number);
      if (above[1].number == below[1].number)
        g_assert_cmpstr (above[0].text, <=, below[0].text);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  wpl_test_add_property ("/sort/is-stable", 200, sort_is_stable);
  wpl_test_add_property ("/sort/table-by-number-then-name", 40,
                         table_is_sorted_by_number_then_name);
  return g_test_run ();
}
