/* Any bytes must give a sound trace or a refusal, and the same one however they are cut into chunks
 * and scanned. */

#include "fuzz-json-reader.h"

#include "analysis/wpl-analysis.h"
#include "io/json/wpl-json-token.h"
#include "io/wpl-table-writer.h"
#include "model/wpl-hash.h"
#include "wpl-test-read.h"

/* Compressed input can expand to more than is quick to read in small chunks. */
#define MAX_TEXT_SIZE (256 * 1024)

static gboolean
is_small (const uint8_t *data, size_t size)
{
  static char text[MAX_TEXT_SIZE];
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_data (data, size, NULL);
  g_autoptr (WplSource) source = wpl_source_new (stream, 0, NULL, NULL, NULL);

  return source == NULL || wpl_source_read (source, text, sizeof text, NULL) < MAX_TEXT_SIZE;
}

static void
check_json (GString *text)
{
  wpl_json_pad (text);
  g_assert_true (wpl_json_skip_value (text->str) == text->str + text->len);
}

static void
check_slices (WplTrace *trace)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  g_autoptr (GString) text = g_string_new (NULL);

  for (WplSliceId id = 0; id < slices->count; id++)
    {
      const guint8 *args = wpl_trace_get_args (trace, id);
      WplSliceId parent = slices->parent[id];
      WplArg arg;

      g_assert_cmpint (slices->duration[id], >=, 0);
      g_assert_true (parent == WPL_NO_SLICE ||
                     (slices->start[parent] <= slices->start[id] &&
                      wpl_slice_end (slices, id) <= wpl_slice_end (slices, parent)));
      while (wpl_args_next (&args, &arg))
        {
          wpl_arg_append_json (&arg, wpl_trace_get_strings (trace), g_string_truncate (text, 0));
          check_json (text);
        }
    }
}

static void
check_analyses (WplTrace *trace)
{
  static WplTable *(*const analyses[]) (WplTrace * trace) = {
    wpl_analyze_totals,  wpl_analyze_devices, wpl_analyze_pooled_devices,
    wpl_analyze_kernels, wpl_analyze_regions,
  };

  for (guint i = 0; i < G_N_ELEMENTS (analyses); i++)
    {
      g_autoptr (WplTable) table = analyses[i](trace);
      g_autoptr (GString) text = g_string_new (NULL);

      wpl_table_write_json (table, G_MAXUINT, text);
      check_json (text);
    }
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  WplJsonTuning whole = { 1, size + 1, WPL_JSON_SCAN_PORTABLE };
  WplJsonTuning cut = { 1, 0, WPL_JSON_SCAN_FASTEST };
  g_autoptr (GError) error = NULL;
  g_autoptr (WplTrace) trace = NULL;
  g_autofree char *expected = NULL;
  g_autofree char *got = NULL;
  guint64 hash;

  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  if (size == 0 || !is_small (data, size))
    return 0;

  trace = wpl_test_read (data, size, &whole, &error);
  g_assert_true ((trace == NULL) == (error != NULL));
  if (trace != NULL)
    {
      check_slices (trace);
      check_analyses (trace);
    }
  expected =
      trace != NULL ? wpl_test_trace_describe (trace) : g_strdup_printf ("error %d\n", error->code);
  g_assert_true (g_utf8_validate (expected, -1, NULL));

  hash = wpl_hash_bytes ((const char *) data, size);
  cut.n_threads = hash % 16 == 0 ? 3 : 1;
  cut.chunk_size = 1 + (hash >> 8) % (8 << (hash >> 4) % 7);
  got = wpl_test_read_describe (data, size, &cut);
  wpl_test_assert_same_lines (got, expected);
  return 0;
}
