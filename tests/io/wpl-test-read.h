/* Reads traces from memory, for the reader's tests and its fuzz target. */

#pragma once

#include "io/json/wpl-json-reader.h"
#include "wpl-test-trace.h"

WplTrace *wpl_test_read_stream (GInputStream *stream, const WplJsonTuning *tuning, GError **error);
WplTrace *wpl_test_read (const void *data, gsize size, const WplJsonTuning *tuning, GError **error);

/* As wpl_test_trace_describe(), or the error's code if @data is refused. */
char *wpl_test_read_describe (const void *data, gsize size, const WplJsonTuning *tuning);
