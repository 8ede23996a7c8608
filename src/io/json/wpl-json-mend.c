#include "io/json/wpl-json-mend.h"

#include <string.h>

#include "io/json/wpl-json-event.h"
#include "io/json/wpl-json-token.h"

#define MAX_PEEKED_KEY 80
#define MAX_QUOTE_SEARCH (32 * 1024)

/* Ways to find where a string ends, from the least to the most daring. A later one is tried only
 * if the event cannot be read with the one before. */
typedef enum
{
  END_AT_UNESCAPED_QUOTE,
  END_AT_ANY_QUOTE,           /* "C:\temp\" */
  END_BEFORE_KEY_IF_BALANCED, /* "f({"a": "b", "id": 1})" */
  END_BEFORE_KEY,             /* "5" nails (" */
  N_STRATEGIES,
} Strategy;

/* What holds a string, which decides what may follow it. */
typedef enum
{
  IN_KEY,
  IN_EVENT,
  IN_OBJECT,
  IN_ARRAY,
} Place;

typedef struct
{
  const WplJsonText *text;
  const char *at;
  GString *out;
  Strategy strategy;
  gboolean is_event;
  gboolean reached_end;
  gboolean too_deep;
  WplWarnings warnings;
} Mender;

static void
warn (Mender *self, WplWarningCause cause, const char *at)
{
  wpl_warnings_add (&self->warnings, cause, 1, wpl_json_text_offset_of (self->text, at));
}

static gboolean
is_past_end (Mender *self, const char *at)
{
  self->reached_end |= at >= self->text->end;
  return at >= self->text->end;
}

static const char *
skip_space (Mender *self, const char *at)
{
  at = wpl_json_skip_space (at);
  is_past_end (self, at);
  return at;
}

const char *
wpl_json_peek_key (const WplJsonText *text,
                   const char *at,
                   gboolean *is_event_key,
                   gboolean *at_end)
{
  const char *key = at + 1;

  if (*at == '"')
    {
      for (at = key; *at != '"' && (guchar) *at >= ' ' && at - key < MAX_PEEKED_KEY;)
        at++;
      if (*at == '"')
        {
          *is_event_key = wpl_json_field_from_key (key, at - key) != WPL_JSON_FIELD_UNKNOWN;
          at = wpl_json_skip_space (at + 1);
          if (*at == ':')
            return at + 1;
        }
    }
  *at_end |= at >= text->end;
  return NULL;
}

/* Whether an event may end just before @at. */
static gboolean
may_follow_event (Mender *self, const char *at)
{
  at = skip_space (self, at);
  return *at == ',' || *at == ']' || *at == '{' || *at == '\0';
}

static gboolean
may_end_string (Mender *self, const char *quote, Place place)
{
  const char *next = skip_space (self, quote + 1);
  gboolean is_event_key = FALSE;

  if (*next == ',' && place == IN_ARRAY)
    return TRUE;
  if (*next == ',')
    return wpl_json_peek_key (self->text, skip_space (self, next + 1), &is_event_key,
                              &self->reached_end) != NULL &&
           (is_event_key || place != IN_EVENT);
  if (*next != (place == IN_ARRAY ? ']' : '}'))
    return FALSE;
  return may_follow_event (self, next + 1) ||
         (place != IN_EVENT && *skip_space (self, next + 1) == '}');
}

static const char *
find_end_before_key (Mender *self, const char *start, Place place)
{
  int depth = 0;

  for (const char *at = start;
       at - start < MAX_QUOTE_SEARCH && !is_past_end (self, at) && *at != '\n'; at++)
    if (*at == '{' || *at == '[')
      depth++;
    else if (*at == '}' || *at == ']')
      depth--;
    else if (*at == '"' && (depth <= 0 || self->strategy == END_BEFORE_KEY) &&
             may_end_string (self, at, place))
      return at;
  return NULL;
}

static const char *
find_any_quote (Mender *self, const char *start)
{
  const char *quote = memchr (start, '"', self->text->end - start);

  self->reached_end |= quote == NULL;
  return quote;
}

/* The first unescaped quote before @limit; or the first backslash that is no escape; or @limit. */
static const char *
follow_escapes (Mender *self, const char *at, const char *limit)
{
  while (at < limit && *at != '"')
    {
      guint length = *at == '\\' ? wpl_json_escape_length (at) : 1;

      if (length == 0)
        {
          /* It may be the first half of one. */
          is_past_end (self, at + 5);
          break;
        }
      at += length;
    }
  return at;
}

static gboolean
has_invalid_escape (Mender *self, const char *at, const char *end)
{
  while ((at = follow_escapes (self, at, end)) < end && *at == '"')
    at++;
  return at != end;
}

static const char *
find_string_end (Mender *self, const char *start, Place place)
{
  const char *end = follow_escapes (self, start, self->text->end);

  if (is_past_end (self, end))
    return NULL;
  if (*end != '"' || self->strategy == END_AT_ANY_QUOTE)
    end = find_any_quote (self, start);
  if (end != NULL && self->strategy >= END_BEFORE_KEY_IF_BALANCED && place != IN_KEY)
    {
      const char *later = find_end_before_key (self, start, place);

      end = later != NULL ? later : end;
    }
  return end;
}

static gboolean
mend_string (Mender *self, Place place)
{
  const char *at = self->at + 1;
  const char *end = find_string_end (self, at, place);
  gboolean backslashes_are_text;
  const char *first_fault[WPL_N_WARNINGS] = { NULL };

  if (end == NULL)
    return FALSE;
  backslashes_are_text = has_invalid_escape (self, at, end);

  g_string_append_c (self->out, '"');
  for (int length; at < end; at += ABS (length))
    {
      WplWarningCause fault;

      length = *at == '\\' && !backslashes_are_text ? (int) wpl_json_escape_length (at)
                                                    : wpl_json_utf8_length (at);
      if (length < 0)
        {
          fault = WPL_WARNING_INVALID_UTF8;
          g_string_append (self->out, "\uFFFD");
        }
      else if ((guchar) *at < ' ')
        {
          fault = WPL_WARNING_CONTROL_CHARACTER;
          g_string_append_printf (self->out, "\\u%04x", *at);
        }
      else if (*at == '"' || (*at == '\\' && backslashes_are_text))
        {
          fault = *at == '"' ? WPL_WARNING_UNESCAPED_QUOTE : WPL_WARNING_INVALID_ESCAPE;
          g_string_append_c (g_string_append_c (self->out, '\\'), *at);
        }
      else
        {
          g_string_append_len (self->out, at, length);
          continue;
        }

      /* A string counts once for each kind of fault in it. */
      if (first_fault[fault] == NULL)
        warn (self, fault, first_fault[fault] = at);
    }
  g_string_append_c (self->out, '"');
  self->at = end + 1;
  return TRUE;
}

static gboolean
is_non_finite (const char *word)
{
  word += *word == '-' || *word == '+';
  /* The last is how Microsoft's C library prints them: 1.#INF, 1.#QNAN. */
  return g_ascii_strncasecmp (word, "nan", 3) == 0 || g_ascii_strncasecmp (word, "inf", 3) == 0 ||
         strncmp (word, "1.#", 3) == 0;
}

static gboolean
mend_word (Mender *self)
{
  const char *word = self->at;
  const char *end = word;

  while (g_ascii_isalnum (*end) || (*end != '\0' && strchr ("+-.#()", *end) != NULL))
    end++;
  if (is_past_end (self, end) || end == word)
    return FALSE;
  self->at = end;

  if (wpl_json_skip_value (word) == end)
    g_string_append_len (self->out, word, end - word);
  else if (is_non_finite (word))
    {
      warn (self, WPL_WARNING_NOT_A_NUMBER, word);
      g_string_append_printf (self->out, "\"%.*s\"", (int) (end - word), word);
    }
  else if (end - word == (gssize) strspn (word, G_CSET_DIGITS))
    /* Leading zeros, which the fast path reads without complaint too. */
    g_string_append_printf (self->out, "%" G_GUINT64_FORMAT, g_ascii_strtoull (word, NULL, 10));
  else
    return FALSE;
  return TRUE;
}

static gboolean mend_value (Mender *self, Place place, guint depth);

static gboolean
mend_member (Mender *self, guint depth)
{
  if (*self->at != '"' || !mend_string (self, IN_KEY))
    return FALSE;
  self->at = skip_space (self, self->at);
  if (*self->at != ':')
    return FALSE;
  g_string_append_c (self->out, ':');

  self->at = skip_space (self, self->at + 1);
  if (*self->at != ',' && *self->at != '}')
    return mend_value (self, self->is_event && depth == 1 ? IN_EVENT : IN_OBJECT, depth);

  warn (self, WPL_WARNING_MISSING_VALUE, self->at);
  g_string_append (self->out, "null");
  return TRUE;
}

static gboolean
mend_container (Mender *self, guint depth)
{
  char closer = *self->at == '[' ? ']' : '}';

  self->too_deep |= depth > WPL_JSON_MAX_DEPTH;
  if (self->too_deep)
    return FALSE;
  g_string_append_c (self->out, *self->at++);

  for (gboolean is_first = TRUE;; is_first = FALSE)
    {
      gboolean is_separated = is_first;

      /* Stray and trailing commas are too common to be worth a warning. */
      for (self->at = skip_space (self, self->at); *self->at == ',';
           self->at = skip_space (self, self->at + 1))
        is_separated = TRUE;
      if (*self->at == closer)
        break;
      if (!is_separated)
        return FALSE;

      if (!is_first)
        g_string_append_c (self->out, ',');
      if (!(closer == ']' ? mend_value (self, IN_ARRAY, depth) : mend_member (self, depth)))
        return FALSE;
    }
  g_string_append_c (self->out, *self->at++);
  return TRUE;
}

static gboolean
mend_value (Mender *self, Place place, guint depth)
{
  if (*self->at == '"')
    return mend_string (self, place);
  if (*self->at == '[' || *self->at == '{')
    return mend_container (self, depth + 1);
  return mend_word (self);
}

/* At the top level, what follows a value is a comma or the closing brace. */
static gboolean
may_follow_value (Mender *self)
{
  const char *next = skip_space (self, self->at);

  return *next == ',' || *next == '}' || *next == '\0';
}

static WplJsonMendResult
mend (const WplJsonText *text,
      const char **at,
      gboolean is_event,
      GString *mended,
      WplWarnings *warnings)
{
  gboolean is_cut = FALSE;

  for (Strategy strategy = 0; strategy < N_STRATEGIES; strategy++)
    {
      Mender mender = { .text = text,
                        .at = *at,
                        .out = g_string_truncate (mended, 0),
                        .strategy = strategy,
                        .is_event = is_event };
      gboolean is_read = mend_value (&mender, IN_OBJECT, 0);

      /* An event that closes early, inside a name, is followed by the rest of itself. But a healthy
       * one may be followed by rubbish, so this only counts against a reading that needed repair or
       * one that lacks a time. */
      if (is_read && is_event && !may_follow_event (&mender, mender.at))
        is_read = strategy == 0 && strstr (mended->str, "\"ts\":") != NULL &&
                  *wpl_json_skip_space (mender.at) != '"';
      else if (is_read && !is_event)
        is_read = may_follow_value (&mender);

      if (mender.reached_end && !text->is_last)
        return WPL_JSON_INCOMPLETE;
      if (mender.too_deep)
        return WPL_JSON_TOO_DEEP;
      if (is_read)
        {
          *at = mender.at;
          wpl_warnings_merge (warnings, &mender.warnings);
          wpl_json_pad (mended);
          return WPL_JSON_MENDED;
        }
      is_cut |= strategy == 0 && mender.reached_end;
    }
  return is_cut ? WPL_JSON_INCOMPLETE : WPL_JSON_BEYOND_REPAIR;
}

WplJsonMendResult
wpl_json_mend_event (const WplJsonText *text,
                     const char **at,
                     GString *mended,
                     WplWarnings *warnings)
{
  return mend (text, at, TRUE, mended, warnings);
}

WplJsonMendResult
wpl_json_mend_value (const WplJsonText *text,
                     const char **at,
                     GString *mended,
                     WplWarnings *warnings)
{
  return mend (text, at, FALSE, mended, warnings);
}
