#include "io/json/wpl-json-events.h"

#include "io/json/wpl-json-token.h"

#define MAX_GUESS_DISTANCE (64 * 1024)

/* The last character before @at that is not space, but no earlier than @start. */
static const char *
look_back (const char *start, const char *at)
{
  while (at > start && wpl_json_is_space (*--at))
    continue;
  return at;
}

static gboolean
opens_event (const WplJsonText *text, const char *brace, gboolean *at_end)
{
  gboolean is_event_key = FALSE;

  return wpl_json_peek_key (text, wpl_json_skip_space (brace + 1), &is_event_key, at_end) != NULL &&
         is_event_key;
}

static gboolean
opens_args (const char *start, const char *brace)
{
  const char *colon = look_back (start, brace);
  const char *quote = look_back (start, colon);

  return *colon == ':' && quote - start >= 5 && memcmp (quote - 5, "\"args\"", 6) == 0;
}

const char *
wpl_json_find_resumption (const WplJsonText *text, const char *at)
{
  for (const char *next = at + 1; next < text->end; next++)
    {
      gboolean at_end = FALSE;

      if (*next == ']' && *look_back (at, next) == '}')
        return next;
      if (*next == '{' && opens_event (text, next, &at_end) && !opens_args (at, next))
        return next;
      if (at_end && !text->is_last)
        return NULL;
    }
  return text->is_last ? text->end : NULL;
}

const char *
wpl_json_guess_last_event (const WplJsonText *text)
{
  const char *earliest = text->end - MIN (text->end - text->start, MAX_GUESS_DISTANCE);
  const char *brace = text->end;

  while ((brace = memrchr (earliest, '{', brace - earliest)) != NULL)
    {
      const char *before = look_back (earliest, brace);
      gboolean at_end = FALSE;

      if (*before == ',')
        before = look_back (earliest, before);
      if (*before == '}' && opens_event (text, brace, &at_end))
        return brace;
    }
  return NULL;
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
  WplJsonMendResult result = **at == '{' ? wpl_json_mend_event (text, at, mended, &batch->warnings)
                                         : WPL_JSON_BEYOND_REPAIR;
  const char *resumption;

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
      (resumption = wpl_json_find_resumption (text, *at)) == NULL)
    return FALSE;

  if (result == WPL_JSON_INCOMPLETE && *resumption != '{')
    {
      *stop = WPL_JSON_STOP_CUT;
      return FALSE;
    }
  wpl_warnings_add (&batch->warnings,
                    **at == '{' ? WPL_WARNING_UNREADABLE_EVENT : WPL_WARNING_STRAY_TEXT, 1, offset);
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
