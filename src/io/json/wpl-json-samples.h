/* The file's top-level "samples", as events. */

#pragma once

#include "io/json/wpl-json-event.h"

/* Parses the valid JSON text @json into @batch, as "P" events. FALSE, with @batch empty, if it is
 * no list of stack samples. */
gboolean wpl_json_read_samples (const char *json, WplStrings *strings, WplJsonBatch *batch);
