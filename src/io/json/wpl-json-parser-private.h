/* Profilers write the same keys in the same order, with the same spacing, millions of times. The
 * parser therefore learns the "glue": all the text from the end of one value to the start of the
 * next, such as `,\n    "ts": `. Each glue remembers the ones that followed it, so that usually a
 * single vector comparison stands in for skipping space, reading the key and looking it up. */

#pragma once

#include "io/json/wpl-json-parser.h"

#define WPL_JSON_GLUE_SIZE 64
#define WPL_JSON_SUCCESSORS 4
#define WPL_JSON_SHORT_CACHE_SIZE 2048
#define WPL_JSON_CACHE_SIZE 8192

typedef struct _WplJsonGlue WplJsonGlue;

struct _WplJsonGlue
{
  char text[WPL_JSON_GLUE_SIZE];
  guint length;
  WplJsonField field;
  WplStringId key;
  gboolean in_args;
  WplJsonGlue *successors[WPL_JSON_SUCCESSORS]; /* never NULL */
};

typedef struct
{
  guint64 hash; /* tells most misses without a look at the text */
  const char *text;
  guint32 length;
  WplStringId id;
} WplJsonCacheEntry;

typedef struct
{
  char text[32]; /* with the closing quote */
  WplStringId id;
} WplJsonShortEntry;

struct _WplJsonParser
{
  WplJsonParseFunc parse;
  WplStrings *strings;
  GString *decoded;

  GHashTable *glues;
  WplJsonGlue before_event;
  WplJsonGlue before_args;
  WplJsonGlue unmatchable;
  WplJsonGlue unlearned[2]; /* by in_args: for glue that is too long or too varied to keep */

  /* Spare most strings the lock of the shared table. */
  WplJsonShortEntry short_cache[WPL_JSON_SHORT_CACHE_SIZE];
  WplJsonCacheEntry cache[WPL_JSON_CACHE_SIZE];
};

/* Reads the glue at *@at the slow way, steps past it, and notes that it followed @previous.
 * NULL if it is not valid JSON. */
WplJsonGlue *wpl_json_parser_learn (WplJsonParser *self, WplJsonGlue *previous, const char **at);

/* Reads any value of any field but "args", in every spelling that the fast path does not know. */
const char *wpl_json_parser_read_field (WplJsonParser *self,
                                        WplJsonField field,
                                        const char *at,
                                        WplJsonEvent *event);

/* wpl-json-parse.c, built once for each instruction set. */
const char *wpl_json_parse_portable (WplJsonParser *self, const char *at, WplJsonBatch *batch);
const char *wpl_json_parse_avx2 (WplJsonParser *self, const char *at, WplJsonBatch *batch);
const char *wpl_json_parse_neon (WplJsonParser *self, const char *at, WplJsonBatch *batch);
