#include "io/json/wpl-json-reader.h"

#include "io/json/wpl-json-document.h"
#include "io/json/wpl-json-token.h"
#include "io/wpl-pipeline.h"
#include "model/wpl-parallel.h"

#define DEFAULT_CHUNK_SIZE (512 * 1024)

typedef struct
{
  GString *buffer;
  WplJsonChunk chunk;
} Slot;

typedef struct
{
  WplSource *source;
  WplBuilder *builder;
  WplJsonDocument *document;
  GCancellable *cancellable;
  gsize chunk_size;
  Slot *slots;
  WplJsonParser **parsers;

  GString *tail; /* the previous chunk from its cut on */
  guint64 offset;
} Reader;

static gboolean
fill_chunk (gpointer data, guint index, gboolean *is_last, GError **error)
{
  Reader *self = data;
  GString *buffer = self->slots[index].buffer;
  WplJsonChunk *chunk = &self->slots[index].chunk;
  gssize count;

  g_string_set_size (buffer, self->tail->len + self->chunk_size);
  memcpy (buffer->str, self->tail->str, self->tail->len);
  count = wpl_source_read (self->source, buffer->str + self->tail->len, self->chunk_size, error);
  if (count < 0)
    return FALSE;
  wpl_json_pad (g_string_truncate (buffer, self->tail->len + count));

  *is_last = (gsize) count < self->chunk_size;
  chunk->is_read = self->tail->len > 0;
  chunk->text = (WplJsonText){ buffer->str, buffer->str + buffer->len, self->offset, *is_last };
  chunk->cut = *is_last ? NULL : wpl_json_guess_last_event (&chunk->text);
  if (chunk->cut == NULL)
    chunk->cut = chunk->text.end;

  self->offset = wpl_json_text_offset_of (&chunk->text, chunk->cut);
  g_string_append_len (g_string_truncate (self->tail, 0), chunk->cut, chunk->text.end - chunk->cut);
  return TRUE;
}

static void
parse_chunk (gpointer data, guint index, guint thread)
{
  Reader *self = data;
  WplJsonChunk *chunk = &self->slots[index].chunk;

  if (!chunk->is_read)
    return;
  wpl_json_batch_reset (&chunk->batch, chunk->text.offset);
  chunk->stopped_at = chunk->text.start;
  chunk->stop = wpl_json_read_events (self->parsers[thread], &chunk->text, &chunk->stopped_at,
                                      chunk->cut, &chunk->batch, self->cancellable);
}

static gboolean
import_chunk (gpointer data, guint index, guint thread, GError **error)
{
  Reader *self = data;

  return wpl_json_document_feed (self->document, self->parsers[thread], &self->slots[index].chunk,
                                 error) &&
         wpl_builder_check_limits (self->builder, error);
}

static gboolean
run (Reader *self, const WplJsonTuning *tuning, GError **error)
{
  guint n_threads = tuning->n_threads != 0 ? tuning->n_threads : wpl_parallel_count_threads ();
  WplPipeline pipeline = { n_threads, 3 * n_threads, self, fill_chunk, parse_chunk, import_chunk };
  g_autofree Slot *slots = self->slots = g_new0 (Slot, pipeline.n_slots);
  g_autofree WplJsonParser **parsers = self->parsers = g_new (WplJsonParser *, n_threads);
  gboolean is_read;

  self->tail = g_string_new (NULL);

  for (guint i = 0; i < pipeline.n_slots; i++)
    slots[i].buffer = g_string_new (NULL);
  for (guint i = 0; i < n_threads; i++)
    parsers[i] = wpl_json_parser_new (wpl_builder_get_strings (self->builder), tuning->scan);

  g_debug ("Parsing JSON on %u threads with the %s scanner", n_threads,
           wpl_json_scan_get_name (tuning->scan));
  is_read = wpl_pipeline_run (&pipeline, self->cancellable, error);

  for (guint i = 0; i < pipeline.n_slots; i++)
    {
      g_string_free (slots[i].buffer, TRUE);
      wpl_json_batch_clear (&slots[i].chunk.batch);
    }
  for (guint i = 0; i < n_threads; i++)
    wpl_json_parser_free (parsers[i]);
  g_string_free (self->tail, TRUE);
  return is_read;
}

gboolean
wpl_json_is_recognized (WplSource *source)
{
  gsize size;
  const char *head = wpl_source_get_head (source, &size);
  const char *first =
      wpl_json_skip_space (g_str_has_prefix (head, "\xEF\xBB\xBF") ? head + 3 : head);

  return *first == '[' || *first == '{' || (first == head + size && size > 1024);
}

gboolean
wpl_json_read (WplSource *source,
               WplBuilder *builder,
               const WplJsonTuning *tuning,
               GCancellable *cancellable,
               GError **error)
{
  WplWarnings *warnings = wpl_builder_get_warnings (builder);
  g_autoptr (WplJsonImport) import = wpl_json_import_new (builder);
  g_autoptr (WplJsonDocument) document = wpl_json_document_new (import, warnings, cancellable);
  Reader reader = {
    .source = source,
    .builder = builder,
    .document = document,
    .cancellable = cancellable,
    .chunk_size = tuning->chunk_size != 0 ? tuning->chunk_size : DEFAULT_CHUNK_SIZE,
  };

  if (!run (&reader, tuning, error))
    return FALSE;

  /* Both the decompressor and the JSON may have noticed the one cut. */
  wpl_source_collect_warnings (source, warnings);
  warnings->of[WPL_WARNING_TRUNCATED].count = MIN (warnings->of[WPL_WARNING_TRUNCATED].count, 1);
  return wpl_json_import_finish (import, cancellable, error);
}
