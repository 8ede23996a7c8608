#include "io/json/wpl-json-text.h"

#include <string.h>

#include "io/json/wpl-json-event.h"
#include "io/json/wpl-json-token.h"

/* These bound how often one byte is looked at, whatever the damage. */
#define MAX_PEEKED_KEY 200
#define MAX_PEEKED_DEPTH 8
#define MAX_PEEKED_EVENT (64 * 1024)

const char *
wpl_json_look_back (const char *start, const char *at)
{
  while (at > start && wpl_json_is_space (*--at))
    continue;
  return at;
}

WplJsonKeyKind
wpl_json_text_peek_key (const WplJsonText *text, const char *at, gboolean *at_end)
{
  at = wpl_json_skip_space (at);
  if (*at == '"')
    {
      const char *key = ++at;
      const char *quote;

      while (*at != '"' && *at != '\0' && *at != '\n' && at - key < MAX_PEEKED_KEY)
        at++;
      quote = at;
      if (*quote == '"' && *(at = wpl_json_skip_space (quote + 1)) == ':')
        return wpl_json_field_from_key (key, quote - key) != WPL_JSON_FIELD_UNKNOWN
                   ? WPL_JSON_EVENT_KEY
                   : WPL_JSON_OTHER_KEY;
    }
  *at_end |= at >= text->end;
  return WPL_JSON_NO_KEY;
}

gboolean
wpl_json_text_has_prefix (const WplJsonText *text,
                          const char *at,
                          const char *prefix,
                          gboolean *at_end)
{
  for (; *prefix != '\0' && *at == *prefix; at++)
    prefix++;
  *at_end |= *prefix != '\0' && at >= text->end;
  return *prefix == '\0';
}

guint
wpl_json_text_mark_length (const WplJsonText *text, const char *at, gboolean *at_end)
{
  /* The byte-order mark, and the end-of-file mark of DOS tools */
  return wpl_json_text_has_prefix (text, at, "\xEF\xBB\xBF", at_end) ? 3 : *at == '\x1A';
}

gboolean
wpl_json_text_opens_event (const WplJsonText *text, const char *brace, gboolean *at_end)
{
  WplJsonKeyKind first_key = wpl_json_text_peek_key (text, brace + 1, at_end);
  gboolean in_string = FALSE;
  int depth = 0;

  if (first_key == WPL_JSON_NO_KEY)
    return FALSE;

  for (const char *at = brace; depth <= MAX_PEEKED_DEPTH && at - brace < MAX_PEEKED_EVENT; at++)
    if (at >= text->end)
      {
        *at_end = TRUE;
        return FALSE;
      }
    else if (*at == '"')
      {
        if (depth == 1 && wpl_json_text_has_prefix (text, at, "\"ph\"", at_end) &&
            wpl_json_text_peek_key (text, at, at_end) != WPL_JSON_NO_KEY)
          return TRUE;
        in_string = !in_string;
      }
    else if (in_string)
      at += *at == '\\';
    else if (*at == '\\')
      break;
    else if (*at == '{')
      depth++;
    else if (*at == '}' && --depth == 0)
      return FALSE;

  /* Too large or too damaged to tell by its phase. */
  return first_key == WPL_JSON_EVENT_KEY;
}

static gboolean
is_args_key (const char *start, const char *colon)
{
  const char *quote = wpl_json_look_back (start, colon);

  return *colon == ':' && quote - start >= 5 && memcmp (quote - 5, "\"args\"", 6) == 0;
}

/* Brackets are counted inside strings too, since damage makes it unknown where those are. */
const char *
wpl_json_text_find_resumption (const WplJsonText *text, const char *at, gboolean in_events)
{
  gssize depth = *at == '{' || *at == '[';

  for (const char *next = at + 1; next < text->end; next++)
    {
      gboolean at_end = FALSE;
      gboolean is_found = FALSE;
      const char *before;

      switch (*next)
        {
        case '{':
          before = wpl_json_look_back (at, next);
          is_found = (in_events && depth <= 0 && (*before == ',' || *before == '}')) ||
                     (!is_args_key (at, before) && wpl_json_text_opens_event (text, next, &at_end));
          depth++;
          break;
        case '[':
          depth++;
          break;
        case ']':
          is_found = depth-- <= 0 && in_events;
          break;
        case '}':
          is_found = depth-- <= 0 && !in_events;
          break;
        case '"':
          is_found =
              !in_events && (wpl_json_text_has_prefix (text, next, WPL_JSON_EVENTS_KEY, &at_end) ||
                             (depth <= 0 && *wpl_json_look_back (at, next) == ',' &&
                              wpl_json_text_peek_key (text, next, &at_end) != WPL_JSON_NO_KEY));
          break;
        default:
          break;
        }

      if (at_end && !text->is_last)
        return NULL;
      if (is_found)
        return next;
    }
  return text->is_last ? text->end : NULL;
}
