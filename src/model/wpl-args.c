#include "model/wpl-args.h"

#include "model/wpl-text.h"

void
wpl_args_append (GByteArray *list, const WplArg *arg)
{
  guint length = list->len;
  guint8 *out;

  g_byte_array_set_size (list, length + WPL_ARG_MAX_SIZE + arg->n_digits);
  out = wpl_args_put_key (list->data + length, arg->key);
  if (arg->type == WPL_ARG_INTEGER)
    out = wpl_args_put_integer (out, arg->integer);
  else if (arg->type == WPL_ARG_NUMBER)
    out = wpl_args_put_number (out, arg->digits, arg->n_digits);
  else
    out = wpl_args_put_text (out, arg->type, arg->text);
  g_byte_array_set_size (list, out - list->data);
}

void
wpl_args_append_integer (GByteArray *list, WplStringId key, gint64 value)
{
  if (value < -WPL_ARG_INTEGER_MAX || value > WPL_ARG_INTEGER_MAX)
    {
      g_autofree char *digits = g_strdup_printf ("%" G_GINT64_FORMAT, value);

      wpl_args_append_number (list, key, digits);
      return;
    }
  wpl_args_append (list, &(WplArg){ .key = key, .type = WPL_ARG_INTEGER, .integer = value });
}

void
wpl_args_append_text (GByteArray *list, WplStringId key, WplArgType type, WplStringId text)
{
  g_return_if_fail (type == WPL_ARG_STRING || type == WPL_ARG_JSON);

  wpl_args_append (list, &(WplArg){ .key = key, .type = type, .text = text });
}

void
wpl_args_append_number (GByteArray *list, WplStringId key, const char *digits)
{
  WplArg arg = {
    .key = key, .type = WPL_ARG_NUMBER, .digits = digits, .n_digits = strlen (digits)
  };

  wpl_args_append (list, &arg);
}

void
wpl_args_finish (GByteArray *list)
{
  g_byte_array_append (list, (const guint8 *) "", 1);
}

static guint64
take_varint (const guint8 **at)
{
  guint64 value = 0;

  for (guint shift = 0;; shift += 7)
    {
      guint8 byte = *(*at)++;

      value |= (guint64) (byte & 0x7F) << shift;
      if (byte < 0x80)
        return value;
    }
}

gboolean
wpl_args_next (const guint8 **list, WplArg *arg)
{
  guint64 value;

  if (**list == 0)
    return FALSE;

  *arg = (WplArg){ .key = take_varint (list) - 1 };
  value = take_varint (list);
  arg->type = value & 3;
  value >>= 2;

  if (arg->type == WPL_ARG_INTEGER)
    arg->integer = (value & 1) != 0 ? ~(gint64) (value >> 1) : (gint64) (value >> 1);
  else if (arg->type == WPL_ARG_NUMBER)
    {
      arg->digits = (const char *) *list;
      arg->n_digits = value;
      *list += value;
    }
  else
    arg->text = value;
  return TRUE;
}

gboolean
wpl_args_find (const guint8 *list, WplStringId key, WplArg *arg)
{
  while (wpl_args_next (&list, arg))
    if (arg->key == key)
      return TRUE;
  return FALSE;
}

/* The file's own layout is dropped, so that a value reads the same however it was saved. */
static void
append_compact_json (GString *out, const char *json)
{
  gboolean in_string = FALSE;

  for (const char *at = json; *at != '\0'; at++)
    {
      if (!in_string && g_ascii_isspace (*at))
        continue;
      g_string_append_c (out, *at);
      if (*at == '"')
        in_string = !in_string;
      else if (in_string && *at == '\\' && at[1] != '\0')
        g_string_append_c (out, *++at);
      else if (!in_string && (*at == ',' || *at == ':'))
        g_string_append_c (out, ' ');
    }
}

void
wpl_arg_append_json (const WplArg *arg, WplStrings *strings, GString *out)
{
  if (arg->type == WPL_ARG_INTEGER)
    g_string_append_printf (out, "%" G_GINT64_FORMAT, arg->integer);
  else if (arg->type == WPL_ARG_NUMBER)
    g_string_append_len (out, arg->digits, arg->n_digits);
  else if (arg->type == WPL_ARG_STRING)
    wpl_text_append_json (out, wpl_strings_get (strings, arg->text));
  else
    append_compact_json (out, wpl_strings_get (strings, arg->text));
}

char *
wpl_arg_to_text (const WplArg *arg, WplStrings *strings)
{
  GString *text;

  if (arg->type == WPL_ARG_STRING)
    return g_strdup (wpl_strings_get (strings, arg->text));

  text = g_string_new (NULL);
  wpl_arg_append_json (arg, strings, text);
  return g_string_free (text, FALSE);
}
