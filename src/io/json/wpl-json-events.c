#include "io/json/wpl-json-events.h"

#include "io/json/wpl-json-token.h"

#define MAX_GUESS_DISTANCE (64 * 1024)

const char *
wpl_json_guess_last_event (const WplJsonText *text)
{
  const char *earliest = text->end - MIN (text->end - text->start, MAX_GUESS_DISTANCE);
  const char *brace = text->end;

  while ((brace = memrchr (earliest, '{', brace - earliest)) != NULL)
    {
      const char *before = wpl_json_look_back (earliest, brace);
      gboolean at_end = FALSE;

      if (*before == ',')
        before = wpl_json_look_back (earliest, before);
      if (*before == '}' && wpl_json_text_peek_key (text, brace + 1, &at_end) == WPL_JSON_EVENT_KEY)
        return brace;
    }
  return NULL;
}

/* Whether the file ends inside the event at @brace, which could not be read. */
static gboolean
is_cut (const WplJsonText *text, const char *brace, WplJsonMendResult result)
{
  const char *last = wpl_json_look_back (brace, text->end);

  if (*last == ',')
    last = wpl_json_look_back (brace, last);
  return result == WPL_JSON_INCOMPLETE || *last != '}';
}

/* Sets *@stop and returns FALSE if reading cannot go on. */
static gboolean
read_damaged (WplJsonParser *parser,
              const WplJsonText *text,
              const char **at,
              WplJsonBatch *batch,
              WplJsonStop *stop)
{
  g_autoptr (GString) mended = g_string_new (NULL);
  guint64 offset = wpl_json_text_offset_of (text, *at);
  gboolean is_event = **at == '{';
  gboolean at_end = FALSE;
  guint mark_length = wpl_json_text_mark_length (text, *at, &at_end);
  WplJsonMendResult result =
      is_event ? wpl_json_mend_event (text, at, mended, &batch->warnings) : WPL_JSON_BEYOND_REPAIR;
  const char *resumption;

  *at += mark_length;
  if (mark_length != 0)
    return TRUE;

  if (result == WPL_JSON_MENDED)
    {
      if (wpl_json_parser_get_parse_func (parser) (parser, mended->str, batch) != NULL)
        batch->events[batch->n_events - 1].offset = offset - batch->offset;
      else
        wpl_warnings_add (&batch->warnings, WPL_WARNING_UNREADABLE_EVENT, 1, offset);
      return TRUE;
    }

  *stop = result == WPL_JSON_TOO_DEEP ? WPL_JSON_STOP_TOO_DEEP : WPL_JSON_STOP_NEED_MORE;
  if (result == WPL_JSON_TOO_DEEP || (result == WPL_JSON_INCOMPLETE && !text->is_last) ||
      (resumption = wpl_json_text_find_resumption (text, *at, TRUE)) == NULL)
    return FALSE;

  if (is_event &&
      (resumption == text->end || (result == WPL_JSON_INCOMPLETE && *resumption != '{')) &&
      is_cut (text, *at, result))
    {
      *stop = WPL_JSON_STOP_CUT;
      return FALSE;
    }
  wpl_warnings_add (&batch->warnings,
                    is_event ? WPL_WARNING_UNREADABLE_EVENT : WPL_WARNING_STRAY_TEXT, 1, offset);
  *at = resumption;
  return TRUE;
}

WplJsonStop
wpl_json_read_events (WplJsonParser *parser,
                      const WplJsonText *text,
                      const char **at,
                      const char *limit,
                      WplJsonBatch *batch,
                      GCancellable *cancellable)
{
  WplJsonParseFunc parse = wpl_json_parser_get_parse_func (parser);
  WplJsonStop stop = WPL_JSON_STOP_LIMIT;
  const char *position = *at;

  for (;;)
    {
      gsize args_size = batch->args_size;
      const char *next;

      while (*position == ',' || wpl_json_is_space (*position))
        position++;
      *at = position;
      if (position >= limit)
        return WPL_JSON_STOP_LIMIT;
      if (*position == ']')
        {
          ++*at;
          return WPL_JSON_STOP_CLOSED;
        }

      next = *position == '{' ? parse (parser, position, batch) : NULL;
      if (G_LIKELY (next != NULL))
        {
          next = wpl_json_skip_space (next);
          if (G_LIKELY (*next == ',' || *next == '{' || *next == ']'))
            {
              batch->events[batch->n_events - 1].offset =
                  wpl_json_text_offset_of (text, position) - batch->offset;
              position = next;
              continue;
            }
          /* What follows casts doubt on where the event ended. */
          batch->n_events--;
          batch->args_size = args_size;
        }

      if (g_cancellable_is_cancelled (cancellable))
        return WPL_JSON_STOP_NEED_MORE;
      if (!read_damaged (parser, text, at, batch, &stop))
        return stop;
      position = *at;
    }
}
