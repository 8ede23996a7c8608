/* Spells JSON into a buffer, and hands it to a sink piece by piece. The first error is kept and
 * everything after it is dropped, so callers need to check only in order to stop early. */

#pragma once

#include "io/wpl-sink.h"
#include "model/wpl-args.h"

typedef struct _WplJsonSpelling WplJsonSpelling;

typedef struct
{
  GString *text;
  GError *error;

  /* Private */
  WplSink *sink;
  GCancellable *cancellable;
  WplStrings *strings;
  WplJsonSpelling *spellings;
} WplJsonOutput;

void wpl_json_output_init (WplJsonOutput *self,
                           WplSink *sink,
                           WplStrings *strings,
                           GCancellable *cancellable);

/* Writes what is left, and frees everything. */
gboolean wpl_json_output_finish (WplJsonOutput *self, GError **error);

/* Call it between events. */
void wpl_json_output_flush_if_full (WplJsonOutput *self);

/* g_string_append_len() without the call, and without a final NUL. */
static inline void
wpl_json_put_bytes (WplJsonOutput *self, const char *bytes, gsize length)
{
  GString *text = self->text;

  if (G_LIKELY (text->len + length < text->allocated_len))
    {
      memcpy (text->str + text->len, bytes, length);
      text->len += length;
    }
  else
    g_string_append_len (text, bytes, length);
}

/* For text that is JSON already. */
static inline void
wpl_json_put (WplJsonOutput *self, const char *json)
{
  wpl_json_put_bytes (self, json, strlen (json));
}

void wpl_json_put_integer (WplJsonOutput *self, gint64 value);

/* Nanoseconds as decimal microseconds, exactly. */
void wpl_json_put_time (WplJsonOutput *self, gint64 time);

/* With as many digits as it takes to read back the same; null for NaN. */
void wpl_json_put_double (WplJsonOutput *self, double value);

/* @text is remembered by its address, so it must outlive the output. */
void wpl_json_put_string (WplJsonOutput *self, const char *text);
void wpl_json_put_string_id (WplJsonOutput *self, WplStringId id);

/* On one line; as a string if @json is not strictly valid. */
void wpl_json_put_value (WplJsonOutput *self, const char *json);
void wpl_json_put_arg (WplJsonOutput *self, const WplArg *arg);

/* wpl_strings_get(), quicker for the few strings that are asked for all the time. */
const char *wpl_json_output_get_text (WplJsonOutput *self, WplStringId id);
