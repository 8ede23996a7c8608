#include "wpl-test-read.h"

#include "io/json/wpl-json-orphans.h"

WplTrace *
wpl_test_read_stream (GInputStream *stream, const WplJsonTuning *tuning, GError **error)
{
  g_autoptr (WplSource) source = wpl_source_new (stream, 0, NULL, NULL, error);
  g_autoptr (WplBuilder) builder = wpl_builder_new ();
  WplTrace *trace;

  if (source == NULL || !wpl_json_read (source, builder, tuning, NULL, error))
    return NULL;
  trace = wpl_builder_finish (builder, NULL, error);
  if (trace != NULL)
    wpl_json_link_orphans (trace);
  return trace;
}

WplTrace *
wpl_test_read (const void *data, gsize size, const WplJsonTuning *tuning, GError **error)
{
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_data (data, size, NULL);

  return wpl_test_read_stream (stream, tuning, error);
}

char *
wpl_test_read_describe (const void *data, gsize size, const WplJsonTuning *tuning)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WplTrace) trace = wpl_test_read (data, size, tuning, &error);

  return trace != NULL ? wpl_test_trace_describe (trace)
                       : g_strdup_printf ("error %d\n", error->code);
}
