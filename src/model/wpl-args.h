/* The arguments of a slice, packed into a few bytes each and decoded only on demand.
 *
 * A list is a run of (key, value) varints that ends with a zero byte. The key is a string id plus
 * one. The value's low two bits are its WplArgType. */

#pragma once

#include <string.h>

#include "model/wpl-strings.h"

typedef enum
{
  WPL_ARG_INTEGER,
  WPL_ARG_STRING,
  WPL_ARG_JSON,   /* an array, an object, true, false or null, as interned JSON text */
  WPL_ARG_NUMBER, /* any other number, as it was written */
} WplArgType;

/* Larger integers are stored as WPL_ARG_NUMBER. */
#define WPL_ARG_INTEGER_MAX ((G_GINT64_CONSTANT (1) << 61) - 1)

/* The most that one argument takes, apart from the digits of a WPL_ARG_NUMBER. */
#define WPL_ARG_MAX_SIZE 16

typedef struct
{
  WplStringId key;
  WplArgType type;
  gint64 integer;
  WplStringId text;
  const char *digits; /* not terminated */
  gsize n_digits;
} WplArg;

/* The wpl_args_put functions write at @out, which must have room, and return the new end. */

static inline guint8 *
wpl_args_put_varint (guint8 *out, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    *out++ = value | 0x80;
  *out++ = value;
  return out;
}

static inline guint8 *
wpl_args_put_key (guint8 *out, WplStringId key)
{
  return wpl_args_put_varint (out, (guint64) key + 1);
}

static inline guint8 *
wpl_args_put_integer (guint8 *out, gint64 value)
{
  guint64 zigzag = value < 0 ? ~((guint64) value << 1) : (guint64) value << 1;

  return wpl_args_put_varint (out, zigzag << 2 | WPL_ARG_INTEGER);
}

static inline guint8 *
wpl_args_put_text (guint8 *out, WplArgType type, WplStringId text)
{
  return wpl_args_put_varint (out, (guint64) text << 2 | type);
}

static inline guint8 *
wpl_args_put_number (guint8 *out, const char *digits, gsize n_digits)
{
  out = wpl_args_put_varint (out, (guint64) n_digits << 2 | WPL_ARG_NUMBER);
  memcpy (out, digits, n_digits);
  return out + n_digits;
}

/* For readers that build a list in a byte array, which must then be finished. */
void wpl_args_append (GByteArray *list, const WplArg *arg);
void wpl_args_append_integer (GByteArray *list, WplStringId key, gint64 value);
void wpl_args_append_text (GByteArray *list, WplStringId key, WplArgType type, WplStringId text);
void wpl_args_append_number (GByteArray *list, WplStringId key, const char *digits);
void wpl_args_finish (GByteArray *list);

/* Decodes the argument at *@list and steps past it. FALSE at the end of the list. */
gboolean wpl_args_next (const guint8 **list, WplArg *arg);
gboolean wpl_args_find (const guint8 *list, WplStringId key, WplArg *arg);

/* A string as it is; any other value as compact JSON. */
char *wpl_arg_to_text (const WplArg *arg, WplStrings *strings);
void wpl_arg_append_json (const WplArg *arg, WplStrings *strings, GString *out);
