/* The container around the events: an array, an object with "traceEvents", one event per line, or
 * several of these in a row. It is given the file's chunks in order and feeds the importer. */

#pragma once

#include "io/json/wpl-json-events.h"
#include "io/json/wpl-json-import.h"

/* The most text that may pass without a whole event or top-level value; so the longest string. */
#define WPL_JSON_MAX_VALUE_SIZE (256 * 1024 * 1024)

typedef struct _WplJsonDocument WplJsonDocument;

typedef struct
{
  WplJsonText text;
  const char *cut; /* the next chunk starts here; what lies beyond is only for looking ahead */

  /* The result of reading the chunk ahead of time, on the guess that an event starts it. */
  gboolean is_read;
  WplJsonBatch batch;
  WplJsonStop stop;
  const char *stopped_at;
} WplJsonChunk;

WplJsonDocument *
wpl_json_document_new (WplJsonImport *import, WplWarnings *warnings, GCancellable *cancellable);
void wpl_json_document_free (WplJsonDocument *self);

/* Uses the chunk's batch if the guess proves right, and reads the chunk again if not. */
gboolean wpl_json_document_feed (WplJsonDocument *self,
                                 WplJsonParser *parser,
                                 WplJsonChunk *chunk,
                                 GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WplJsonDocument, wpl_json_document_free)
