#include "io/json/wpl-json-token.h"

#include <string.h>

#include "model/wpl-time.h"

static const char *
skip_digits (const char *at)
{
  if (!wpl_json_is_digit (*at))
    return NULL;
  while (wpl_json_is_digit (*at))
    at++;
  return at;
}

const char *
wpl_json_skip_number (const char *at)
{
  at += *at == '-';
  at = *at == '0' ? at + 1 : skip_digits (at);
  if (at != NULL && *at == '.')
    at = skip_digits (at + 1);
  if (at != NULL && (*at == 'e' || *at == 'E'))
    at = skip_digits (at + 1 + (at[1] == '+' || at[1] == '-'));
  return at;
}

guint
wpl_json_escape_length (const char *at)
{
  if (at[1] != 'u')
    return at[1] != '\0' && strchr ("\"\\/bfnrt", at[1]) != NULL ? 2 : 0;
  for (guint i = 2; i < 6; i++)
    if (!g_ascii_isxdigit (at[i]))
      return 0;
  return 6;
}

int
wpl_json_utf8_length (const char *at)
{
  guchar lead = *at;
  int length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  /* The second byte's range rules out overlong forms, surrogates and values past U+10FFFF. */
  guchar lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  guchar highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;

  if (lead < 0x80)
    return 1;
  if (lead < 0xC2 || lead > 0xF4 || (guchar) at[1] < lowest || (guchar) at[1] > highest)
    return -1;
  for (int i = 2; i < length; i++)
    if (((guchar) at[i] & 0xC0) != 0x80)
      return -i;
  return length;
}

static gunichar
read_code_unit (const char *escape)
{
  gunichar unit = 0;

  for (guint i = 2; i < 6; i++)
    unit = unit << 4 | g_ascii_xdigit_value (escape[i]);
  return unit;
}

static const char *
decode_escape (const char *at, GString *out)
{
  static const char letters[] = "\"\\/bfnrt";
  gunichar c, low;

  if (at[1] != 'u')
    {
      g_string_append_c (out, "\"\\/\b\f\n\r\t"[strchr (letters, at[1]) - letters]);
      return at + 2;
    }

  c = read_code_unit (at);
  at += 6;
  low = *at == '\\' && wpl_json_escape_length (at) == 6 ? read_code_unit (at) : 0;
  if (c >= 0xD800 && c <= 0xDBFF && low >= 0xDC00 && low <= 0xDFFF)
    {
      c = 0x10000 + ((c - 0xD800) << 10) + (low - 0xDC00);
      at += 6;
    }
  g_string_append_unichar (out, c == 0 ? 0x2400 : g_unichar_validate (c) ? c : 0xFFFD);
  return at;
}

const char *
wpl_json_read_string (const char *at, GString *decoded)
{
  const char *run = ++at;

  if (decoded != NULL)
    g_string_truncate (decoded, 0);

  for (;;)
    {
      int length;

      while ((signed char) *at >= 0x20 && *at != '"' && *at != '\\')
        at++;
      if ((guchar) *at < 0x20)
        return NULL;
      if ((guchar) *at >= 0x80)
        {
          if ((length = wpl_json_utf8_length (at)) < 0)
            return NULL;
          at += length;
          continue;
        }

      if (decoded != NULL)
        g_string_append_len (decoded, run, at - run);
      if (*at == '"')
        return at + 1;
      if ((length = wpl_json_escape_length (at)) == 0)
        return NULL;
      run = at = decoded != NULL ? decode_escape (at, decoded) : at + length;
    }
}

static const char *
skip_word (const char *at, const char *word)
{
  return strncmp (at, word, strlen (word)) == 0 ? at + strlen (word) : NULL;
}

static const char *
skip_key (const char *at)
{
  at = *at == '"' ? wpl_json_read_string (at, NULL) : NULL;
  if (at == NULL)
    return NULL;
  at = wpl_json_skip_space (at);
  return *at == ':' ? wpl_json_skip_space (at + 1) : NULL;
}

static const char *
skip_nested (const char *at, guint depth)
{
  char closer = *at == '[' ? ']' : '}';

  switch (*at)
    {
    case '"':
      return wpl_json_read_string (at, NULL);
    case 't':
      return skip_word (at, "true");
    case 'f':
      return skip_word (at, "false");
    case 'n':
      return skip_word (at, "null");
    case '[':
    case '{':
      break;
    default:
      return wpl_json_skip_number (at);
    }

  if (depth >= WPL_JSON_MAX_DEPTH)
    return NULL;
  at = wpl_json_skip_space (at + 1);
  if (*at == closer)
    return at + 1;

  for (;;)
    {
      if (closer == '}' && (at = skip_key (at)) == NULL)
        return NULL;
      if ((at = skip_nested (at, depth + 1)) == NULL)
        return NULL;
      at = wpl_json_skip_space (at);
      if (*at != ',')
        return *at == closer ? at + 1 : NULL;
      at = wpl_json_skip_space (at + 1);
    }
}

const char *
wpl_json_skip_value (const char *at)
{
  return skip_nested (at, 0);
}

const char *
wpl_json_next_value (const char *at, GString *key)
{
  at = wpl_json_skip_space (at);
  if (*at == ']' || *at == '}')
    return NULL;
  at = wpl_json_skip_space (at + 1);
  if (*at == ']' || *at == '}')
    return NULL;
  if (key == NULL)
    return at;
  return wpl_json_skip_space (wpl_json_skip_space (wpl_json_read_string (at, key)) + 1);
}

const char *
wpl_json_read_as_text (const char *at, GString *text)
{
  const char *end;

  if (*at == '"')
    return wpl_json_read_string (at, text);

  end = wpl_json_skip_value (at);
  g_string_truncate (text, 0);
  if (end != NULL && *at != 'n')
    g_string_append_len (text, at, end - at);
  return end;
}

static gboolean
read_exponent (const char *at, const char *end, gint64 *exponent)
{
  gboolean negative;

  if (at == end)
    return TRUE;
  if (g_ascii_tolower (*at++) != 'e' || at == end)
    return FALSE;
  negative = *at == '-';
  at += *at == '-' || *at == '+';
  if (at == end)
    return FALSE;

  for (; at < end && wpl_json_is_digit (*at); at++)
    *exponent = MIN (*exponent * 10 + (*at - '0'), G_MAXINT32);
  if (negative)
    *exponent = -*exponent;
  return at == end;
}

WplJsonTimeStatus
wpl_json_convert_time (const char *text, const char *end, gint64 *time)
{
  gboolean negative;
  const char *digits_end;
  gint64 n_digits = 0, n_whole = -1, exponent = 0;
  guint64 value = 0;
  int first_dropped = 0;
  gboolean more_dropped = FALSE;

  while (text < end && *text == ' ')
    text++;
  while (text < end && end[-1] == ' ')
    end--;
  negative = text < end && *text == '-';
  text += text < end && (*text == '-' || *text == '+');

  for (digits_end = text; digits_end < end; digits_end++)
    if (*digits_end == '.' && n_whole < 0)
      n_whole = n_digits;
    else if (wpl_json_is_digit (*digits_end))
      n_digits++;
    else
      break;
  if (n_digits == 0 || !read_exponent (digits_end, end, &exponent))
    return WPL_JSON_TIME_INVALID;

  /* From here n_whole counts the digits that still lie before the nanoseconds' decimal point. */
  n_whole = (n_whole < 0 ? n_digits : n_whole) + exponent + 3;
  for (const char *at = text; at < digits_end || (n_whole > 0 && value != 0); at += at < digits_end)
    {
      int digit = at < digits_end ? *at - '0' : 0;

      if (at < digits_end && *at == '.')
        continue;
      if (n_whole > 0 && value > WPL_TIME_MAX / 10)
        return WPL_JSON_TIME_OUT_OF_RANGE;

      if (n_whole > 0)
        value = value * 10 + digit;
      else if (n_whole == 0)
        first_dropped = digit;
      else
        more_dropped |= digit != 0;
      n_whole--;
    }

  value += first_dropped > 5 || (first_dropped == 5 && (more_dropped || value % 2 == 1));
  if (value > WPL_TIME_MAX)
    return WPL_JSON_TIME_OUT_OF_RANGE;
  *time = negative ? -(gint64) value : (gint64) value;
  return WPL_JSON_TIME_VALID;
}

void
wpl_json_pad (GString *text)
{
  gsize length = text->len;

  g_string_set_size (text, length + WPL_JSON_PADDING);
  memset (text->str + length, 0, WPL_JSON_PADDING);
  g_string_truncate (text, length);
}
