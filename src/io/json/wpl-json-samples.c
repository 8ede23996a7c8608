#include "io/json/wpl-json-samples.h"

#include "io/json/wpl-json-parser.h"
#include "io/json/wpl-json-token.h"

gboolean
wpl_json_read_samples (const char *json, WplStrings *strings, WplJsonBatch *batch)
{
  g_autoptr (GString) text = NULL;
  WplJsonParser *parser;

  if (*json != '[')
    return FALSE;

  wpl_json_pad (text = g_string_new (json));
  parser = wpl_json_parser_new (strings, WPL_JSON_SCAN_FASTEST);
  for (const char *at = text->str; (at = wpl_json_next_value (at, NULL)) != NULL;
       at = wpl_json_skip_value (at))
    if (*at == '{' && wpl_json_parser_get_parse_func (parser) (parser, at, batch) != NULL)
      {
        WplJsonEvent *event = &batch->events[batch->n_events - 1];

        event->phase = (event->flags & WPL_JSON_IS_EMPTY) == 0 ? 'P' : '\0';
        event->offset = at - text->str;
        if (event->name == WPL_EMPTY_STRING)
          event->name = wpl_strings_add (strings, "sample");
      }
    else
      wpl_warnings_add (&batch->warnings, WPL_WARNING_UNREADABLE_EVENT, 1,
                        batch->offset + (at - text->str));
  wpl_json_parser_free (parser);

  /* Other formats have a key of this name too. */
  if (batch->has_stacks)
    return TRUE;
  wpl_json_batch_clear (batch);
  return FALSE;
}
