#include "io/json/wpl-json-mend.h"

#include <string.h>

#include "io/json/wpl-json-token.h"

/* These bound how often one byte is looked at, whatever the damage. */
#define MAX_QUOTE_SEARCH (64 * 1024)
#define MAX_RESTARTS_PASSED 64

/* Ways to find where a string ends, from the least to the most daring. A later one is tried only
 * if the event cannot be read with the one before. */
typedef enum
{
  END_AT_UNESCAPED_QUOTE,
  END_AT_ANY_QUOTE,     /* "C:\temp\" */
  END_WHERE_BALANCED,   /* "f({"a": "b", "id": 1})" */
  END_BEFORE_ANY_KEY,   /* "5" nails [" */
  END_BEFORE_EVENT_KEY, /* "a", "b": c" */
  N_STRATEGIES,
} Strategy;

typedef enum
{
  SUBJECT_EVENT,
  SUBJECT_VALUE,
  SUBJECT_KEY,
} Subject;

/* What holds a string, which decides what may follow it. */
typedef enum
{
  IN_EVENT_KEY,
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
  Subject subject;
  gssize patience; /* bytes that may still be searched in vain */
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

static const char *
skip_commas (Mender *self, const char *at)
{
  while (*(at = skip_space (self, at)) == ',')
    at++;
  return at;
}

/* Whether an event or a top-level value may end just before @at. */
static gboolean
may_follow_subject (Mender *self, const char *at)
{
  at = skip_space (self, at);
  if (*at == '\0' || self->subject == SUBJECT_KEY)
    return TRUE;
  if (self->subject == SUBJECT_EVENT)
    return *at == ',' || *at == ']' || *at == '{' ||
           wpl_json_text_mark_length (self->text, at, &self->reached_end) != 0;
  if (*at != ',')
    return *at == '}';
  at = skip_commas (self, at);
  return *at == '"' || *at == '}' || *at == '\0';
}

typedef enum
{
  END_IS_UNLIKELY,
  END_IS_LIKELY,
  END_IS_BEFORE_EVENT_KEY,
} End;

static End
judge_end (Mender *self, const char *quote, Place place)
{
  const char *next = skip_space (self, quote + 1);
  gboolean has_comma = *next == ',';

  if (place == IN_KEY)
    return *next == ':' ? END_IS_LIKELY : END_IS_UNLIKELY;

  next = skip_commas (self, next);
  if (*next == (place == IN_ARRAY ? ']' : '}'))
    {
      if (place == IN_EVENT)
        return may_follow_subject (self, next + 1) ? END_IS_BEFORE_EVENT_KEY : END_IS_UNLIKELY;
      return strchr (",]}", *skip_space (self, next + 1)) != NULL ? END_IS_LIKELY : END_IS_UNLIKELY;
    }
  if (!has_comma)
    return END_IS_UNLIKELY;
  if (place == IN_ARRAY)
    return END_IS_LIKELY;

  switch (wpl_json_text_peek_key (self->text, next, &self->reached_end))
    {
    case WPL_JSON_NO_KEY:
      return END_IS_UNLIKELY;
    case WPL_JSON_EVENT_KEY:
      return place == IN_EVENT ? END_IS_BEFORE_EVENT_KEY : END_IS_LIKELY;
    default:
      return place == IN_EVENT && self->strategy == END_BEFORE_EVENT_KEY ? END_IS_UNLIKELY
                                                                         : END_IS_LIKELY;
    }
}

/* A string that lacks its closing quote must not swallow the events after it. */
static gboolean
is_past_string (Mender *self, const char *at, Place place, int n_braces)
{
  switch (*at)
    {
    case '{':
      return wpl_json_text_opens_event (self->text, at, &self->reached_end);
    case '}':
      return n_braces <= 0 && *skip_commas (self, at + 1) == '{';
    case ']':
      return n_braces < 0;
    case '"':
      return wpl_json_text_has_prefix (self->text, at, WPL_JSON_EVENTS_KEY, &self->reached_end);
    case ',':
      return place == IN_KEY;
    default:
      return is_past_end (self, at);
    }
}

/* The quote that most likely ends a string which holds bare ones. */
static const char *
search_end (Mender *self, const char *start, Place place)
{
  const char *first = NULL;
  const char *at = start;
  /* If this fails, another search may set out from each of these. */
  char restart = self->subject == SUBJECT_EVENT ? '{' : '"';
  guint n_quotes = 0, n_restarts = 0;
  int n_braces = 0, n_brackets = 0;

  for (; at - start < MAX_QUOTE_SEARCH && n_restarts <= MAX_RESTARTS_PASSED &&
         !is_past_string (self, at, place, n_braces);
       at++)
    {
      End end = *at == '"' ? judge_end (self, at, place) : END_IS_UNLIKELY;
      gboolean are_quotes_paired =
          n_quotes % 2 == 0 || (end == END_IS_BEFORE_EVENT_KEY && first == NULL);

      if (end != END_IS_UNLIKELY && (self->strategy != END_WHERE_BALANCED || self->patience < 0 ||
                                     (n_braces <= 0 && n_brackets <= 0 && are_quotes_paired)))
        return at;
      if (end != END_IS_UNLIKELY && first == NULL)
        first = at;

      n_quotes += *at == '"';
      n_restarts += *at == restart;
      n_braces += (*at == '{') - (*at == '}');
      n_brackets += (*at == '[') - (*at == ']');
      if (first != NULL && (n_braces < 0 || n_brackets < 0))
        break;
    }
  self->patience -= at - start;
  return first;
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
  const char *quote = NULL;

  while (at < limit)
    {
      const char *backslash;
      guint length;

      if (quote == NULL || quote < at)
        quote = memchr (at, '"', limit - at);
      if (quote == NULL)
        quote = limit;
      backslash = memchr (at, '\\', quote - at);
      if (backslash == NULL)
        return quote;

      length = wpl_json_escape_length (backslash);
      if (length == 0)
        {
          /* It may be the first half of one. */
          is_past_end (self, backslash + 5);
          return backslash;
        }
      at = backslash + length;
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

  if (!is_past_end (self, end) && *end != '"')
    end = find_any_quote (self, start);
  else if (end >= self->text->end)
    end = NULL;

  if (self->strategy != END_AT_UNESCAPED_QUOTE && place != IN_EVENT_KEY &&
      (end == NULL || judge_end (self, end, place) == END_IS_UNLIKELY))
    return self->strategy == END_AT_ANY_QUOTE ? find_any_quote (self, start)
                                              : search_end (self, start, place);
  if (end == NULL)
    self->at = self->text->end;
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
  self->at = end;
  if (is_past_end (self, end) || end == word)
    return FALSE;

  if (is_non_finite (word))
    {
      warn (self, WPL_WARNING_NOT_A_NUMBER, word);
      g_string_append_printf (self->out, "\"%.*s\"", (int) (end - word), word);
      return TRUE;
    }

  /* The fast path reads leading zeros without complaint, and the two must agree. */
  while (word[0] == '0' && wpl_json_is_digit (word[1]))
    word++;
  g_string_append_len (self->out, word, end - word);
  return wpl_json_skip_value (word) == end;
}

static gboolean mend_value (Mender *self, Place place, guint depth);

static gboolean
mend_member (Mender *self, guint depth)
{
  gboolean in_event = self->subject == SUBJECT_EVENT && depth == 1;

  if (*self->at != '"' || !mend_string (self, in_event ? IN_EVENT_KEY : IN_KEY))
    return FALSE;
  self->at = skip_space (self, self->at);
  if (*self->at != ':')
    return FALSE;
  g_string_append_c (self->out, ':');

  self->at = skip_space (self, self->at + 1);
  if (*self->at != ',' && *self->at != '}')
    return mend_value (self, in_event ? IN_EVENT : IN_OBJECT, depth);

  warn (self, WPL_WARNING_MISSING_VALUE, self->at);
  g_string_append (self->out, "null");
  return TRUE;
}

static gboolean
mend_container (Mender *self, guint depth)
{
  char closer = *self->at == '[' ? ']' : '}';

  /* The event and its "args" do not count, as in the fast path. */
  self->too_deep |= depth > WPL_JSON_MAX_DEPTH + (self->subject == SUBJECT_EVENT ? 2 : 0);
  if (self->too_deep)
    return FALSE;
  g_string_append_c (self->out, *self->at++);

  for (gboolean is_first = TRUE;; is_first = FALSE)
    {
      gboolean is_separated = is_first || *skip_space (self, self->at) == ',';

      /* Stray and trailing commas are too common to be worth a warning. */
      self->at = skip_commas (self, self->at);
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

static gboolean
attempt (Mender *self, const Mender *fresh, Strategy strategy)
{
  *self = *fresh;
  self->strategy = strategy;
  self->patience = MAX_QUOTE_SEARCH;
  g_string_truncate (self->out, 0);
  return mend_value (self, self->subject == SUBJECT_KEY ? IN_KEY : IN_OBJECT, 0);
}

static WplJsonMendResult
mend (const WplJsonText *text,
      const char **at,
      Subject subject,
      GString *mended,
      WplWarnings *warnings)
{
  const Mender fresh = { .text = text, .at = *at, .out = mended, .subject = subject };
  Strategy last = subject == SUBJECT_KEY ? END_AT_UNESCAPED_QUOTE : N_STRATEGIES - 1;
  WplJsonMendResult failure = WPL_JSON_BEYOND_REPAIR;
  Strategy doubtful = N_STRATEGIES;
  gboolean is_read = FALSE;
  Mender mender;

  for (Strategy strategy = 0; strategy <= last && !is_read; strategy++)
    {
      gboolean is_whole = attempt (&mender, &fresh, strategy);

      /* What closes early, inside a string, is followed by the rest of itself. */
      is_read = is_whole && may_follow_subject (&mender, mender.at);
      if (mender.reached_end && !text->is_last)
        return WPL_JSON_INCOMPLETE;
      if (mender.too_deep)
        return WPL_JSON_TOO_DEEP;

      if (is_whole && doubtful == N_STRATEGIES)
        doubtful = strategy;
      /* It reads well up to the end of the file, so daring could only invent an ending. */
      if (!is_whole && strategy == END_AT_UNESCAPED_QUOTE && mender.at >= text->end)
        {
          failure = WPL_JSON_INCOMPLETE;
          last = MIN (last, END_AT_ANY_QUOTE);
        }
    }

  /* No reading explains what follows, so that is rubbish. */
  if (!is_read && (doubtful == N_STRATEGIES || !attempt (&mender, &fresh, doubtful)))
    return failure;

  *at = mender.at;
  wpl_warnings_merge (warnings, &mender.warnings);
  wpl_json_pad (mended);
  return WPL_JSON_MENDED;
}

WplJsonMendResult
wpl_json_mend_event (const WplJsonText *text,
                     const char **at,
                     GString *mended,
                     WplWarnings *warnings)
{
  return mend (text, at, SUBJECT_EVENT, mended, warnings);
}

WplJsonMendResult
wpl_json_mend_value (const WplJsonText *text,
                     const char **at,
                     GString *mended,
                     WplWarnings *warnings)
{
  return mend (text, at, SUBJECT_VALUE, mended, warnings);
}

WplJsonMendResult
wpl_json_mend_key (const WplJsonText *text, const char **at, GString *mended, WplWarnings *warnings)
{
  return mend (text, at, SUBJECT_KEY, mended, warnings);
}
