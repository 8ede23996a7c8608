#include "io/regions/wpl-python-lines.h"

#include <string.h>

#define TAB_WIDTH 8
#define MAX_STRING_NESTING 64

static gboolean
is_word_character (char c)
{
  return g_ascii_isalnum (c) || c == '_' || (guchar) c >= 0x80;
}

static const char *
skip_word (const char *at)
{
  while (is_word_character (*at))
    at++;
  return at;
}

/* The opening quote, if a string literal with its prefix starts at @at. */
static const char *
find_quote (const char *at)
{
  gsize prefix = strspn (at, "rRbBuUfFtT");

  return prefix <= 2 && (at[prefix] == '"' || at[prefix] == '\'') ? at + prefix : NULL;
}

static const char *skip_string (const char *at, guint nesting);

/* Skips an f-string's expression, which may hold any quotes, up to its end or its format. */
static const char *
skip_replacement (const char *at, guint nesting)
{
  for (int depth = 0; *at != '\0' && (depth > 0 || (*at != '}' && *at != ':'));)
    if (find_quote (at) != NULL)
      at = skip_string (at, nesting + 1);
    else if (is_word_character (*at))
      at = skip_word (at);
    else
      {
        depth += (strchr ("([{", *at) != NULL) - (strchr (")]}", *at) != NULL);
        at++;
      }
  return at;
}

static const char *
skip_string (const char *at, guint nesting)
{
  const char *quote = find_quote (at);
  gboolean is_formatted =
      strcspn (at, "fFtT'\"") < (gsize) (quote - at) && nesting < MAX_STRING_NESTING;
  gsize width = quote[1] == quote[0] && quote[2] == quote[0] ? 3 : 1;

  for (at = quote + width; *at != '\0' && strncmp (at, quote, width) != 0;)
    if (*at == '\n' && width == 1)
      return at;
    else if ((*at == '\\' && at[1] != '\0' && at[1] != '{') ||
             (is_formatted && *at == '{' && at[1] == '{'))
      at += 2;
    else if (is_formatted && *at == '{')
      at = skip_replacement (at + 1, nesting);
    else
      at++;
  return *at != '\0' ? at + width : at;
}

/* Returns the newline that ends the logical line, and its last character outside comments. */
static const char *
skip_logical_line (const char *at, char *last, gboolean *is_only_strings)
{
  int depth = 0;

  *is_only_strings = TRUE;
  while (*at != '\0' && (*at != '\n' || depth > 0))
    {
      if (*at == '#')
        at += strcspn (at, "\n");
      else if (g_ascii_isspace (*at) || (*at == '\\' && at[1] == '\n'))
        at += 1 + (*at == '\\');
      else if (find_quote (at) != NULL)
        {
          at = skip_string (at, 0);
          *last = '"';
        }
      else
        {
          depth += (strchr ("([{", *at) != NULL) - (strchr (")]}", *at) != NULL);
          *is_only_strings &= *at == '(' || *at == ')';
          *last = *at;
          at = is_word_character (*at) ? skip_word (at) : at + 1;
        }
    }
  return at;
}

/* The start of the next word, if the one at @at is @word. */
static const char *
after_word (const char *at, const char *word)
{
  gsize length = strlen (word);

  if (strncmp (at, word, length) != 0 || is_word_character (at[length]))
    return NULL;
  return at + length + strspn (at + length, " \t");
}

static WplLineKind
classify (const char *at, char last, WplLogicalLine *line)
{
  const char *after_async = after_word (at, "async");
  const char *after_from = after_word (at, "from");

  line->name = after_word (after_async != NULL ? after_async : at, "def");
  if (line->name != NULL)
    {
      line->name_length = skip_word (line->name) - line->name;
      return WPL_LINE_DEF;
    }
  if (*at == '@')
    return WPL_LINE_DECORATOR;
  if (after_word (at, "class"))
    return WPL_LINE_CLASS;
  if (after_word (at, "elif") || after_word (at, "else") || after_word (at, "except") ||
      after_word (at, "finally"))
    return WPL_LINE_CLAUSE;
  if (after_word (at, "match") && last == ':')
    return WPL_LINE_MATCH;
  if (after_from != NULL && after_word (after_from, "__future__"))
    return WPL_LINE_FUTURE;
  return WPL_LINE_STATEMENT;
}

GArray *
wpl_python_lines_scan (const char *text)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (WplLogicalLine));
  const char *at = text;

  for (guint number = 1; *at != '\0'; number++, at += *at == '\n')
    {
      WplLogicalLine line = { .first = number };
      gboolean is_only_strings;
      char last = '\0';
      const char *end;

      for (; *at == ' ' || *at == '\t' || *at == '\f'; at++)
        line.indent = *at == '\f'   ? 0
                      : *at == '\t' ? (line.indent / TAB_WIDTH + 1) * TAB_WIDTH
                                    : line.indent + 1;

      end = skip_logical_line (at, &last, &is_only_strings);
      line.kind = is_only_strings && strchr ("\"'", at[strspn (at, "( \nrRuU")]) != NULL
                      ? WPL_LINE_STRING
                      : classify (at, last, &line);
      for (; at < end; at++)
        number += *at == '\n' && at[1] != '\0';
      line.last = number;
      if (last != '\0')
        g_array_append_val (lines, line);
    }
  return lines;
}
