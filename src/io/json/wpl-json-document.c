#include "io/json/wpl-json-document.h"

#include <glib/gi18n.h>

#include "io/json/wpl-json-token.h"
#include "model/wpl-error.h"

typedef enum
{
  STEP_TAKEN,
  STEP_NEEDS_MORE,
  STEP_TOO_DEEP,
} Step;

struct _WplJsonDocument
{
  WplJsonImport *import;
  WplWarnings *warnings;
  GCancellable *cancellable;

  guint64 position;      /* everything before it has been read */
  guint64 last_progress; /* where the latest event or value ended */
  gboolean in_events;
  gboolean in_object;
  gboolean after_events; /* only space has followed their closing bracket */

  GString *pending; /* text from position on, held over from earlier chunks */
  gsize retry_size; /* doubling it keeps the cost of a huge value linear */
  GString *mended;
  GString *key;
  WplJsonBatch batch;
};

WplJsonDocument *
wpl_json_document_new (WplJsonImport *import, WplWarnings *warnings, GCancellable *cancellable)
{
  WplJsonDocument *self = g_new0 (WplJsonDocument, 1);

  self->import = import;
  self->warnings = warnings;
  self->cancellable = cancellable;
  self->pending = g_string_new (NULL);
  self->mended = g_string_new (NULL);
  self->key = g_string_new (NULL);
  return self;
}

void
wpl_json_document_free (WplJsonDocument *self)
{
  g_string_free (self->pending, TRUE);
  g_string_free (self->mended, TRUE);
  g_string_free (self->key, TRUE);
  wpl_json_batch_clear (&self->batch);
  g_free (self);
}

static Step
end_cut_short (WplJsonDocument *self, const WplJsonText *text, const char **at)
{
  wpl_warnings_add (self->warnings, WPL_WARNING_TRUNCATED, 1, wpl_json_text_offset_of (text, *at));
  self->in_object = FALSE;
  *at = text->end;
  return STEP_TAKEN;
}

static Step
take_batch (WplJsonDocument *self,
            const WplJsonText *text,
            const char **at,
            const WplJsonBatch *batch,
            WplJsonStop stop)
{
  wpl_json_import_add_batch (self->import, batch);
  wpl_warnings_merge (self->warnings, &batch->warnings);
  if (batch->n_events > 0)
    self->last_progress = wpl_json_text_offset_of (text, *at);

  self->after_events = stop == WPL_JSON_STOP_CLOSED;
  self->in_events = !self->after_events;
  if (stop == WPL_JSON_STOP_CUT)
    return end_cut_short (self, text, at);
  return stop == WPL_JSON_STOP_TOO_DEEP    ? STEP_TOO_DEEP
         : stop == WPL_JSON_STOP_NEED_MORE ? STEP_NEEDS_MORE
                                           : STEP_TAKEN;
}

/* Reads `"key":` into self->key and steps to the value. */
static WplJsonMendResult
read_key (WplJsonDocument *self, const WplJsonText *text, const char **at, WplWarnings *warnings)
{
  const char *next = *at;
  WplJsonMendResult result = WPL_JSON_MENDED;

  if (**at == '"' && (next = wpl_json_read_string (*at, self->key)) == NULL)
    {
      next = *at;
      result = wpl_json_mend_key (text, &next, self->mended, warnings);
      if (result != WPL_JSON_MENDED)
        return result;
      wpl_json_read_string (self->mended->str, self->key);
    }
  next = wpl_json_skip_space (next);
  if (next < text->end && (*next != ':' || next == *at))
    return WPL_JSON_BEYOND_REPAIR;
  if (next >= text->end || (next = wpl_json_skip_space (next + 1)) >= text->end)
    return WPL_JSON_INCOMPLETE;
  *at = next;
  return WPL_JSON_MENDED;
}

/* Leaves the value's text in self->mended. */
static WplJsonMendResult
read_value (WplJsonDocument *self, const WplJsonText *text, const char **at, WplWarnings *warnings)
{
  /* A string may only seem to end, at a bare quote. */
  const char *end = **at != '"' ? wpl_json_skip_value (*at) : NULL;

  if (**at == ',' || **at == '}')
    {
      wpl_warnings_add (warnings, WPL_WARNING_MISSING_VALUE, 1,
                        wpl_json_text_offset_of (text, *at));
      g_string_assign (self->mended, "null");
      return WPL_JSON_MENDED;
    }
  if (end == NULL || (*wpl_json_skip_space (end) != ',' && *wpl_json_skip_space (end) != '}'))
    return wpl_json_mend_value (text, at, self->mended, warnings);

  g_string_append_len (g_string_truncate (self->mended, 0), *at, end - *at);
  *at = end;
  return WPL_JSON_MENDED;
}

static gboolean
is_event_list (WplJsonDocument *self, const char *value)
{
  /* A brace there is the first event of a list that has lost its bracket. */
  return (*value == '[' || *value == '{') && g_str_equal (self->key->str, "traceEvents");
}

/* A brace opens either the file's one object or the first of its lines. The keys tell which. */
static Step
open_object (WplJsonDocument *self, const WplJsonText *text, const char **at)
{
  static const char *const companions_of_time[] = { "dur", "pid", "tid", NULL };
  WplJsonMendResult result = WPL_JSON_MENDED;
  const char *next = *at + 1;
  gboolean has_time = FALSE, has_companion = FALSE, at_end = FALSE;
  WplWarnings ignored = { 0 };

  while (result == WPL_JSON_MENDED && !self->in_events)
    {
      while (*next == ',' || wpl_json_is_space (*next))
        next++;
      if (*next == '}')
        {
          self->in_events = has_time && has_companion;
          break;
        }
      result = read_key (self, text, &next, &ignored);
      if (result != WPL_JSON_MENDED || is_event_list (self, next))
        break;

      has_time |= g_str_equal (self->key->str, "ts");
      has_companion |= g_strv_contains (companions_of_time, self->key->str);
      self->in_events = g_str_equal (self->key->str, "ph");
      if (!self->in_events)
        result = read_value (self, text, &next, &ignored);
    }

  if (result == WPL_JSON_BEYOND_REPAIR)
    self->in_events = wpl_json_text_peek_key (text, *at + 1, &at_end) == WPL_JSON_EVENT_KEY;
  if ((result == WPL_JSON_INCOMPLETE || at_end) && !text->is_last)
    return STEP_NEEDS_MORE;
  if (!self->in_events)
    {
      self->in_object = TRUE;
      ++*at;
    }
  return STEP_TAKEN;
}

static Step
skip_rubbish (WplJsonDocument *self, const WplJsonText *text, const char **at)
{
  const char *resumption = wpl_json_text_find_resumption (text, *at, FALSE);

  if (resumption == NULL)
    return STEP_NEEDS_MORE;

  wpl_warnings_add (self->warnings, WPL_WARNING_STRAY_TEXT, 1, wpl_json_text_offset_of (text, *at));
  *at = resumption;
  return STEP_TAKEN;
}

/* A value that runs to the end of the file was cut short, unless it has swallowed the events. */
static Step
leave_unclosed_value (WplJsonDocument *self, const WplJsonText *text, const char **at)
{
  static const char key[] = "\"traceEvents\"";
  const char *events = memmem (*at + 1, text->end - *at - 1, key, strlen (key));

  if (events == NULL)
    return end_cut_short (self, text, at);
  wpl_warnings_add (self->warnings, WPL_WARNING_STRAY_TEXT, 1, wpl_json_text_offset_of (text, *at));
  *at = events;
  return STEP_TAKEN;
}

static Step
read_member (WplJsonDocument *self, const WplJsonText *text, const char **at)
{
  const char *next = *at;
  WplWarnings warnings = { 0 };
  WplJsonMendResult result = read_key (self, text, &next, &warnings);
  guint64 offset = wpl_json_text_offset_of (text, next);

  if (result == WPL_JSON_MENDED && is_event_list (self, next))
    {
      wpl_warnings_add (self->warnings, WPL_WARNING_STRAY_TEXT, *next != '[', offset);
      self->in_events = TRUE;
      *at = next + (*next == '[');
      return STEP_TAKEN;
    }
  if (result == WPL_JSON_MENDED)
    result = read_value (self, text, &next, &warnings);
  /* An object that ends with the file has taken the file's own closing brace. */
  if (result == WPL_JSON_MENDED && wpl_json_skip_space (next) >= text->end &&
      self->mended->str[0] == '{' && strstr (self->mended->str, "\"traceEvents\"") != NULL)
    result = WPL_JSON_INCOMPLETE;

  switch (result)
    {
    case WPL_JSON_MENDED:
      wpl_warnings_merge (self->warnings, &warnings);
      wpl_json_import_add_metadata (self->import, self->key->str, self->mended->str, offset);
      self->last_progress = wpl_json_text_offset_of (text, next);
      *at = next;
      return STEP_TAKEN;
    case WPL_JSON_INCOMPLETE:
      return text->is_last ? leave_unclosed_value (self, text, at) : STEP_NEEDS_MORE;
    case WPL_JSON_TOO_DEEP:
      return STEP_TOO_DEEP;
    default:
      return skip_rubbish (self, text, at);
    }
}

static Step
step_outside_events (WplJsonDocument *self, const WplJsonText *text, const char **at)
{
  gboolean at_end = FALSE;
  guint mark_length;

  /* With no comma before this key, the bracket may be damage and the key an event's. */
  if (self->after_events && **at == '"')
    wpl_warnings_add (self->warnings, WPL_WARNING_STRAY_TEXT, 1,
                      wpl_json_text_offset_of (text, *at));
  self->after_events &= wpl_json_is_space (**at);

  switch (**at)
    {
    case '"':
      return read_member (self, text, at);
    case '{':
      return open_object (self, text, at);
    case '[':
      self->in_events = TRUE;
      break;
    case '}':
      self->in_object = FALSE;
      break;
    case ']':
    case ',':
      break;
    default:
      if (wpl_json_is_space (**at))
        break;
      mark_length = wpl_json_text_mark_length (text, *at, &at_end);
      if (mark_length == 0)
        return skip_rubbish (self, text, at);
      *at += mark_length - 1;
    }
  ++*at;
  return STEP_TAKEN;
}

static Step
read_text (WplJsonDocument *self,
           WplJsonParser *parser,
           const WplJsonText *text,
           const char **at,
           const char *limit)
{
  Step step = STEP_TAKEN;

  while (step == STEP_TAKEN && *at < limit)
    if (self->in_events)
      {
        WplJsonStop stop;

        wpl_json_batch_reset (&self->batch, wpl_json_text_offset_of (text, *at));
        stop = wpl_json_read_events (parser, text, at, limit, &self->batch, self->cancellable);
        step = take_batch (self, text, at, &self->batch, stop);
      }
    else
      step = g_cancellable_is_cancelled (self->cancellable) ? STEP_NEEDS_MORE
                                                            : step_outside_events (self, text, at);
  return step;
}

static Step
feed_in_place (WplJsonDocument *self, WplJsonParser *parser, WplJsonChunk *chunk)
{
  const WplJsonText *text = &chunk->text;
  const char *at = text->start + (self->position - text->offset);
  Step step = STEP_TAKEN;

  if (chunk->is_read && self->in_events && at == text->start)
    {
      at = chunk->stopped_at;
      step = take_batch (self, text, &at, &chunk->batch, chunk->stop);
    }
  if (step == STEP_TAKEN)
    step = read_text (self, parser, text, &at, chunk->cut);

  self->position = wpl_json_text_offset_of (text, at);
  if (at < chunk->cut)
    g_string_append_len (self->pending, at, chunk->cut - at);
  self->retry_size = 2 * self->pending->len;
  return step;
}

static Step
feed_after_pending (WplJsonDocument *self, WplJsonParser *parser, const WplJsonChunk *chunk)
{
  gsize cut = self->pending->len + (chunk->cut - chunk->text.start);
  WplJsonText text = { .offset = self->position, .is_last = chunk->text.is_last };
  const char *at;
  Step step = STEP_NEEDS_MORE;

  g_string_append_len (self->pending, chunk->text.start, chunk->text.end - chunk->text.start);
  wpl_json_pad (self->pending);
  text.start = at = self->pending->str;
  text.end = at + self->pending->len;

  if (text.is_last || cut >= MIN (self->retry_size, WPL_JSON_MAX_VALUE_SIZE))
    {
      step = read_text (self, parser, &text, &at, text.start + cut);
      self->retry_size = 2 * MAX (text.start + cut - at, 0);
    }

  self->position = wpl_json_text_offset_of (&text, at);
  g_string_truncate (self->pending, cut);
  if (at > text.start)
    g_string_erase (self->pending, 0, MIN ((gsize) (at - text.start), cut));
  return step;
}

gboolean
wpl_json_document_feed (WplJsonDocument *self,
                        WplJsonParser *parser,
                        WplJsonChunk *chunk,
                        GError **error)
{
  Step step = self->pending->len == 0 ? feed_in_place (self, parser, chunk)
                                      : feed_after_pending (self, parser, chunk);

  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;

  if (step == STEP_TOO_DEEP)
    {
      g_set_error (error, WPL_ERROR, WPL_ERROR_LIMIT,
                   _ ("The JSON at byte %'lu is nested more than %d levels deep"),
                   (unsigned long) self->position, WPL_JSON_MAX_DEPTH);
      return FALSE;
    }
  if (wpl_json_text_offset_of (&chunk->text, chunk->cut) >
      self->last_progress + WPL_JSON_MAX_VALUE_SIZE)
    {
      g_set_error (error, WPL_ERROR, WPL_ERROR_LIMIT,
                   _ ("The string, value or gap after byte %'lu is longer than %d MiB"),
                   (unsigned long) self->last_progress, WPL_JSON_MAX_VALUE_SIZE >> 20);
      return FALSE;
    }

  /* An array may be left open; an object may not. */
  if (chunk->text.is_last && self->in_object)
    wpl_warnings_add (self->warnings, WPL_WARNING_TRUNCATED, 1, self->position);
  return TRUE;
}
