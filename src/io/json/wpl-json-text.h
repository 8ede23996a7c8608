/* A stretch of a file, and guesses at what starts where in it when it is not valid JSON.
 *
 * No outcome may depend on where the file was cut into chunks. So a guess that looked past the end
 * of the text at hand sets *@at_end, and is asked again with more. */

#pragma once

#include <glib.h>

#define WPL_JSON_EVENTS_KEY "\"traceEvents\""

/* Padded text from a file. */
typedef struct
{
  const char *start;
  const char *end;
  guint64 offset;   /* of start */
  gboolean is_last; /* the file ends at end */
} WplJsonText;

static inline guint64
wpl_json_text_offset_of (const WplJsonText *text, const char *at)
{
  return text->offset + (at - text->start);
}

typedef enum
{
  WPL_JSON_NO_KEY,
  WPL_JSON_OTHER_KEY,
  WPL_JSON_EVENT_KEY, /* one that the trace format defines */
} WplJsonKeyKind;

/* Whether `"key":` is at @at, or follows the space there. */
WplJsonKeyKind wpl_json_text_peek_key (const WplJsonText *text, const char *at, gboolean *at_end);

gboolean wpl_json_text_has_prefix (const WplJsonText *text,
                                   const char *at,
                                   const char *prefix,
                                   gboolean *at_end);

/* Whether the object that opens at @brace is an event, rather than a part of one. */
gboolean wpl_json_text_opens_event (const WplJsonText *text, const char *brace, gboolean *at_end);

/* The length of the mark at @at that some tools put before or after a file's text, or 0. */
guint wpl_json_text_mark_length (const WplJsonText *text, const char *at, gboolean *at_end);

/* Where reading can go on after the rubbish at @at: the next event or the end of the file; or else
 * the closing bracket if @in_events, and the next top-level key if not. NULL if that takes more
 * text. */
const char *
wpl_json_text_find_resumption (const WplJsonText *text, const char *at, gboolean in_events);

/* The last character before @at that is not space, but no earlier than @start. */
const char *wpl_json_look_back (const char *start, const char *at);
