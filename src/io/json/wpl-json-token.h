/* The pieces of strict JSON.
 *
 * Text is always followed by WPL_JSON_PADDING zero bytes. A zero matches no token, so scanning
 * stops there by itself and needs no bounds checks. Functions that skip something return the
 * position after it, or NULL if it is not valid JSON. */

#pragma once

#include <glib.h>

#define WPL_JSON_PADDING 96
#define WPL_JSON_MAX_DEPTH 256

typedef enum
{
  WPL_JSON_TIME_VALID,
  WPL_JSON_TIME_OUT_OF_RANGE,
  WPL_JSON_TIME_INVALID,
} WplJsonTimeStatus;

static inline gboolean
wpl_json_is_space (char c)
{
  return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

static inline gboolean
wpl_json_is_digit (char c)
{
  return (guchar) (c - '0') < 10;
}

static inline const char *
wpl_json_skip_space (const char *at)
{
  while (wpl_json_is_space (*at))
    at++;
  return at;
}

const char *wpl_json_skip_number (const char *at);
const char *wpl_json_skip_value (const char *at);

/* @at is the opening quote. @decoded, if given, is set to the text; NUL becomes U+2400. */
const char *wpl_json_read_string (const char *at, GString *decoded);

/* Steps through an array or object that is known to be valid. @at is its opening bracket, or the
 * end of the previous value. Returns the next value, or NULL after the last. An object needs @key,
 * which receives the value's. */
const char *wpl_json_next_value (const char *at, GString *key);

/* Sets @text to a string's text, to nothing for null, or to any other value as it is written. */
const char *wpl_json_read_as_text (const char *at, GString *text);

/* The length of the escape that starts with the backslash at @at, or 0 if it is none. */
guint wpl_json_escape_length (const char *at);

/* The length of the UTF-8 character at @at; or minus the length of the bad sequence there. */
int wpl_json_utf8_length (const char *at);

/* Converts decimal microseconds to nanoseconds exactly, rounding halves to even. */
WplJsonTimeStatus wpl_json_convert_time (const char *text, const char *end, gint64 *time);

/* Pads @text as the functions here require, without changing its length. */
void wpl_json_pad (GString *text);
