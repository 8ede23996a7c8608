/* Parses one event of strict JSON, quickly. Each thread has a parser of its own. */

#pragma once

#include "io/json/wpl-json-event.h"

typedef struct _WplJsonParser WplJsonParser;

typedef enum
{
  WPL_JSON_SCAN_FASTEST, /* AVX2 or NEON, where the processor has it */
  WPL_JSON_SCAN_PORTABLE,
} WplJsonScan;

/* Appends the event whose brace is at @at to @batch and returns the position after it.
 * Returns NULL, and leaves @batch as it was, if the text is not valid JSON. */
typedef const char *(*WplJsonParseFunc) (WplJsonParser *parser,
                                         const char *at,
                                         WplJsonBatch *batch);

WplJsonParser *wpl_json_parser_new (WplStrings *strings, WplJsonScan scan);
void wpl_json_parser_free (WplJsonParser *self);
WplJsonParseFunc wpl_json_parser_get_parse_func (WplJsonParser *self);

/* "avx2", "neon" or "portable". */
const char *wpl_json_scan_get_name (WplJsonScan scan);
