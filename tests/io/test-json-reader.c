#include "wpl-test-read.h"

#define PICK(rand, choices) ((choices)[g_rand_int_range (rand, 0, G_N_ELEMENTS (choices))])

static WplTrace *
read_text (const char *text, const WplJsonTuning *tuning)
{
  g_autoptr (GError) error = NULL;
  WplTrace *trace = wpl_test_read (text, strlen (text), tuning, &error);

  g_assert_no_error (error);
  return trace;
}

static char *
describe_text (const char *text, const WplJsonTuning *tuning)
{
  g_autoptr (WplTrace) trace = read_text (text, tuning);

  return wpl_test_trace_describe (trace);
}

/* Many of these look like the start of an event, which is where the reader cuts. */
static const char *const names[] = {
  "aten::mm",
  "",
  "é日本\\ud83d\\ude00",
  "ends in a backslash \\\\",
  "},{\\\"ph\\\":\\\"X\\\",\\\"ts\\\":1,\\\"dur\\\":1},\\n{",
  "void gemm<float, 128, 64>(Params<float>, long, long, long, long, long, long, long, long)",
};
static const char *const values[] = {
  "7",
  "-1.5e3",
  "123456789012345678901234567890",
  "null",
  "\"]}\"",
  "[[1, 2], []]",
  "[{\"ph\":\"X\",\"ts\":1,\"dur\":1},\n{\"ph\":\"X\",\"name\":\"inner\",\"ts\":1,\"dur\":1}]",
};

/* What real writers get wrong. */
static const char *const damaged_names[] = { "a\xFF", "say \"hi\" now", "C:\\path", "a\tb" };
static const char *const damaged_values[] = { "nan", "-inf", "" };

static void
append_event (GString *out, GRand *rand, const char *space, gboolean is_damaged)
{
  static const char *const categories[] = { "cpu_op", "kernel", "cuda_runtime", "ac2g", "fwdbwd" };
  static const char phases[] = { 'X', 'X', 'X', 'X', 'B', 'E', 'b', 'e', 'i', 'C', 's', 'f' };
  const char *name = is_damaged ? PICK (rand, damaged_names) : PICK (rand, names);
  const char *value = is_damaged ? PICK (rand, damaged_values) : PICK (rand, values);
  g_autoptr (GPtrArray) members = g_ptr_array_new_with_free_func (g_free);
  guint first = g_rand_int_range (rand, 0, 4) == 0 ? g_rand_int_range (rand, 0, 9) : 0;

  g_ptr_array_add (members, g_strdup_printf ("\"ph\":%s\"%c\"", space, PICK (rand, phases)));
  g_ptr_array_add (members, g_strdup_printf ("\"cat\":%s\"%s\"", space, PICK (rand, categories)));
  g_ptr_array_add (members, g_strdup_printf ("\"name\":%s\"%s\"", space, name));
  g_ptr_array_add (members, g_strdup_printf ("\"pid\":%d", g_rand_int_range (rand, 0, 2)));
  g_ptr_array_add (members, g_strdup_printf ("\"tid\":%s", g_rand_boolean (rand) ? "7" : "\"a\""));
  g_ptr_array_add (members, g_strdup_printf ("\"ts\":%.3f", g_rand_double_range (rand, 1, 100)));
  g_ptr_array_add (members, g_strdup_printf ("\"dur\":%d", g_rand_int_range (rand, 0, 50)));
  g_ptr_array_add (members, g_strdup_printf ("\"id\":%d", g_rand_int_range (rand, 1, 4)));
  g_ptr_array_add (members, g_strdup_printf ("\"args\":{\"v\":%s,%s\"correlation\":%d}", value,
                                             space, g_rand_int_range (rand, 1, 9)));

  for (guint i = 0; i < members->len; i++)
    g_string_append_printf (out, "%s%s%s", i == 0 ? "{" : ",", space,
                            (char *) members->pdata[(first + i) % members->len]);
  g_string_append_c (out, '}');
}

static char *
random_document (GRand *rand, gboolean is_damaged)
{
  static const struct
  {
    const char *head, *separator, *tail;
  } containers[] = {
    { "[", ",", "]" },
    { "", "\n", "\n" },
    { "{\"deviceProperties\": [{\"id\": 0, \"name\": \"A\"},\n{\"id\": 1, \"name\": \"B\"}],\n"
      "\"traceEvents\": [\n",
      ",\n", "\n], \"after\": [{\"ph\":\"X\",\"ts\":1,\"dur\":1},\n{\"ph\":\"X\",\"ts\":2}]}" },
  };
  static const char *const spaces[] = { "", " ", "\n    " };
  guint container = g_rand_int_range (rand, 0, G_N_ELEMENTS (containers));
  const char *space = PICK (rand, spaces);
  GString *out = g_string_new (containers[container].head);

  for (guint i = 0; i < 80; i++)
    {
      g_string_append (out, i > 0 ? containers[container].separator : "");
      append_event (out, rand, space, is_damaged && g_rand_int_range (rand, 0, 8) == 0);
    }
  g_string_append (out, containers[container].tail);
  for (guint i = is_damaged ? g_rand_int_range (rand, 0, 20) : 0; i > 0; i--)
    out->str[g_rand_int_range (rand, 200, out->len)] = "\"\\{}[],:\n?"[i % 10];
  if (is_damaged && g_rand_boolean (rand))
    g_string_truncate (out, g_rand_int_range (rand, out->len / 2, out->len));
  return g_string_free (out, FALSE);
}

static void
check_tunings (GRand *rand, gboolean is_damaged)
{
  g_autofree char *text = random_document (rand, is_damaged);
  g_autofree char *expected =
      describe_text (text, &(WplJsonTuning){ 1, 1 << 20, WPL_JSON_SCAN_PORTABLE });

  g_assert_nonnull (strstr (expected, "slice 9:"));
  for (guint i = 0; i < 8; i++)
    {
      WplJsonTuning tuning = { g_rand_int_range (rand, 1, 5), 0,
                               i % 2 == 0 ? WPL_JSON_SCAN_FASTEST : WPL_JSON_SCAN_PORTABLE };
      g_autofree char *got = NULL;

      tuning.chunk_size = g_rand_int_range (rand, 1, 64 << i);
      g_test_message ("%u threads, chunks of %zu, %s", tuning.n_threads, tuning.chunk_size,
                      wpl_json_scan_get_name (tuning.scan));
      got = describe_text (text, &tuning);
      wpl_test_assert_same_lines (got, expected);
    }
}

static void
tuning_does_not_matter (GRand *rand)
{
  check_tunings (rand, FALSE);
}

static void
tuning_does_not_matter_with_damage (GRand *rand)
{
  check_tunings (rand, TRUE);
}

static void
test_every_chunk_size (void)
{
  static const char text[] =
      "{\"traceEvents\": [\n"
      "{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":1,\"tid\":1,\"args\":{\"name\":\"main\"}},\n"
      "{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"\\u00e9\\\"\",\"pid\":0,\"tid\":7,"
      "\"ts\":1750000000123460.001,\"dur\":2e-3,\"args\":{\"grid\":[1,2],\"correlation\":5}},\n"
      "{\"ph\":\"E\",\"pid\":1,\"tid\":1,\"ts\":1750000000123459},\n"
      "{\"ph\":\"B\",\"name\":\"step\",\"pid\":1,\"tid\":1,\"ts\":1750000000123456},\n"
      "{\"ph\":\"X\",\"cat\":\"cuda_runtime\",\"name\":\"launch\",\"pid\":1,\"tid\":1,"
      "\"ts\":1750000000123456.789,\"dur\":1,\"args\":{\"correlation\":5}}\n"
      "], \"schemaVersion\": 1}";
  static const char expected[] =
      "track 1 (main) kind 0 of 1 (, ) kind 0\n"
      "lane 0\n"
      "slice 0: /step kind 0 at 1750000000123456000 for 3000 flags 0 parent -1 cause -1\n"
      "lane 1\n"
      "slice 1: cuda_runtime/launch kind 6 at 1750000000123456789 for 1000 flags 0 parent 0 "
      "cause -1 correlation=5\n"
      "track 7 () kind 1 of 0 (, ) kind 1\n"
      "lane 0\n"
      "slice 2: kernel/é\" kind 7 at 1750000000123460001 for 2 flags 0 parent -1 cause 1 "
      "grid=[1, 2] correlation=5\n"
      "metadata schemaVersion 1\n";

  for (gsize size = 1; size <= sizeof text; size++)
    {
      g_autofree char *got = describe_text (text, &(WplJsonTuning){ 1, size, size % 2 });

      wpl_test_assert_same_lines (got, expected);
    }
}

static void
every_slice_is_read (GRand *rand)
{
  g_autoptr (GArray) events = wpl_test_events_new (rand, 200, WPL_TEST_EPOCH);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (WplTrace) trace = NULL;
  const WplSlices *slices;

  for (guint i = 0; i < events->len; i++)
    {
      WplTestEvent event = g_array_index (events, WplTestEvent, i);

      g_string_append_printf (text,
                              "%c{\"ph\":\"X\",\"name\":\"%s\",\"pid\":%u,\"tid\":%u,"
                              "\"ts\":%" G_GINT64_FORMAT ".%03d,\"dur\":%g,\"args\":{\"\":%u}}",
                              i == 0 ? '[' : ',', event.name, event.pid, event.tid,
                              event.start / 1000, (int) (event.start % 1000),
                              (double) event.duration / 1000, i);
    }
  trace = read_text (g_string_append_c (text, ']')->str, &(WplJsonTuning){ 2, 1000 });
  slices = wpl_trace_get_slices (trace);

  g_assert_true (wpl_warnings_is_empty (wpl_trace_get_warnings (trace)));
  g_assert_cmpuint (slices->count, ==, events->len);
  for (guint i = 0; i < events->len; i++)
    {
      WplTestEvent event = g_array_index (events, WplTestEvent, i);
      WplSliceId id = wpl_test_trace_get_slice (trace, i);

      g_assert_cmpint (slices->start[id], ==, event.start);
      g_assert_cmpint (slices->duration[id], ==, event.duration);
      g_assert_cmpstr (wpl_slice_label (slices, id)->name, ==, event.name);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/json/every-chunk-size", test_every_chunk_size);
  wpl_test_add_property ("/json/every-slice-is-read", 20, every_slice_is_read);
  wpl_test_add_property ("/json/tuning-does-not-matter", 30, tuning_does_not_matter);
  wpl_test_add_property ("/json/tuning-does-not-matter-with-damage", 30,
                         tuning_does_not_matter_with_damage);
  return g_test_run ();
}
