/* Reads a run of events: healthy ones quickly, damaged ones through the mender, and past the
 * unreadable ones to the next. It keeps no state between events, so any thread can start at any. */

#pragma once

#include <gio/gio.h>

#include "io/json/wpl-json-mend.h"
#include "io/json/wpl-json-parser.h"

typedef enum
{
  WPL_JSON_STOP_LIMIT,     /* at the first event from the limit on, or the end of the text */
  WPL_JSON_STOP_NEED_MORE, /* at something that cannot be judged without more text */
  WPL_JSON_STOP_CLOSED,    /* after the array's closing bracket */
  WPL_JSON_STOP_CUT,       /* the file ends inside an event */
  WPL_JSON_STOP_TOO_DEEP,
} WplJsonStop;

/* Appends the events that start in [*@at, @limit) to @batch and moves *@at to where it stopped. */
WplJsonStop wpl_json_read_events (WplJsonParser *parser,
                                  const WplJsonText *text,
                                  const char **at,
                                  const char *limit,
                                  WplJsonBatch *batch,
                                  GCancellable *cancellable);

/* The last place in @text that looks like the start of an event, or NULL. It is only a guess: it
 * may lie inside a string or an argument. */
const char *wpl_json_guess_last_event (const WplJsonText *text);
