#include <math.h>

#include "model/wpl-error.h"
#include "wpl-test-trace.h"

static void
test_format (void)
{
  static const struct
  {
    gint64 duration;
    const char *short_text;
    const char *exact_text;
  } cases[] = {
    { 0, "0 ns", "0 ns" },
    { 999, "999 ns", "999 ns" },
    { 1000, "1.00 µs", "1 µs" },
    { 9996, "10.0 µs", "9.996 µs" },
    { 412300, "412 µs", "412.3 µs" },
    { 999700, "1.00 ms", "999.7 µs" },
    { 1000001, "1.00 ms", "1.000001 ms" },
    { 1250031000, "1.25 s", "1.250031 s" },
    { -1500, "-1.50 µs", "-1.5 µs" },
    { WPL_HOUR, "3600 s", "3600 s" },
    { G_MAXINT64, "9223372037 s", "9223372036.854775807 s" },
    { G_MININT64, "-9223372037 s", "-9223372036.854775808 s" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *short_text = wpl_duration_format (cases[i].duration);
      g_autofree char *exact_text = wpl_duration_format_exact (cases[i].duration);

      g_assert_cmpstr (short_text, ==, cases[i].short_text);
      g_assert_cmpstr (exact_text, ==, cases[i].exact_text);
    }
}

static double
read_back (const char *text)
{
  char *unit;
  double number = g_ascii_strtod (text, &unit);

  return number * (g_str_equal (unit, " s")    ? 1e9
                   : g_str_equal (unit, " ms") ? 1e6
                   : g_str_equal (unit, " µs") ? 1e3
                                               : 1);
}

static void
format_keeps_the_value (GRand *rand)
{
  for (guint i = 0; i < 1000; i++)
    {
      gint64 duration = llround (pow (10, g_rand_double_range (rand, 0, 13)));
      g_autofree char *short_text = wpl_duration_format (duration);
      g_autofree char *exact_text = wpl_duration_format_exact (duration);
      gint64 parsed;

      g_assert_cmpfloat_with_epsilon (read_back (short_text) / (double) duration, 1, 0.005);
      g_assert_cmpint (llround (read_back (exact_text)), ==, duration);
      if (duration < WPL_MILLISECOND)
        continue;
      g_assert_true (wpl_duration_parse (exact_text, &parsed, NULL));
      g_assert_cmpint (parsed, ==, duration);
    }
}

static void
test_parse (void)
{
  static const struct
  {
    const char *text;
    gint64 duration;
  } cases[] = {
    { "0", 0 },           { "1ms", 1000000 },         { "2", 2000000000 },
    { ".5s", 500000000 }, { " 1.5 m ", 90000000000 }, { "10000h", 36000000000000000 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      gint64 duration = -1;

      g_assert_true (wpl_duration_parse (cases[i].text, &duration, NULL));
      g_assert_cmpint (duration, ==, cases[i].duration);
    }
}

static void
test_refuse (void)
{
  static const char *const texts[] = { "",    "s",   ".",    "-1s", "1.2.3", "1e3",   "nan",
                                       "inf", "0x1", "1,5s", "1d",  "1s 1s", "0.5ms", "10001h" };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autofree char *quoted = g_strdup_printf ("“%s”", texts[i]);
      gint64 duration;

      g_assert_false (wpl_duration_parse (texts[i], &duration, &error));
      g_assert_error (error, WPL_ERROR, WPL_ERROR_BAD_OPTION);
      g_assert_true (g_str_has_prefix (error->message, quoted));
    }
}

static void
test_parse_exactly (void)
{
  static const struct
  {
    const char *text;
    gint64 time; /* negative if refused */
  } cases[] = {
    { "0", 0 },
    { "7ns", 7 },
    { ".5 us", 500 },
    { "2.001µs", 2001 },
    { "3.μs", 3000 },
    { " 1.5ms ", 1500000 },
    { "1.000000001", 1000000001 },
    { "1.0000000010000000000000000s", 1000000001 },
    { "0.00000000005m", 3 },
    { "1.5h", 90 * WPL_MINUTE },
    { "4611686018.427387903s", WPL_TIME_MAX },
    { "4611686018.427387904s", -1 },
    { "99999999999999999999999ns", -1 },
    { "1.5ns", -1 },
    { "0.0000000001", -1 },
    { "", -1 },
    { ".s", -1 },
    { "-1s", -1 },
    { "1e3", -1 },
    { "1,5s", -1 },
    { "1.2.3", -1 },
    { "1 2s", -1 },
    { "1d", -1 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      gint64 time = -1;

      g_assert_cmpint (wpl_time_parse (cases[i].text, &time, &error), ==, cases[i].time >= 0);
      g_assert_cmpint (time, ==, cases[i].time);
      if (cases[i].time < 0)
        g_assert_error (error, WPL_ERROR, WPL_ERROR_BAD_OPTION);
    }
}

static void
exact_format_parses_back (GRand *rand)
{
  for (guint shift = 2; shift < 64; shift++)
    {
      gint64 time = ((guint64) g_rand_int (rand) << 32 | g_rand_int (rand)) >> shift;
      g_autofree char *text = wpl_duration_format_exact (time);
      gint64 parsed;

      g_assert_true (wpl_time_parse (text, &parsed, NULL));
      g_assert_cmpint (parsed, ==, time);
    }
}

static void
test_accumulate (void)
{
  gint64 total = WPL_TIME_MAX;

  wpl_time_accumulate (&total, WPL_TIME_MAX);
  g_assert_cmpint (total, ==, G_MAXINT64 - 1);
  wpl_time_accumulate (&total, 2);
  g_assert_cmpint (total, ==, G_MAXINT64);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/time/format", test_format);
  wpl_test_add_property ("/time/formats-keep-the-value", 5, format_keeps_the_value);
  g_test_add_func ("/time/parse", test_parse);
  g_test_add_func ("/time/refuse", test_refuse);
  g_test_add_func ("/time/parse-exactly", test_parse_exactly);
  wpl_test_add_property ("/time/exact-format-parses-back", 20, exact_format_parses_back);
  g_test_add_func ("/time/totals-do-not-wrap", test_accumulate);
  return g_test_run ();
}
