#include "io/json/wpl-json-output.h"

#include <math.h>

#include "io/json/wpl-json-token.h"
#include "model/wpl-hash.h"
#include "model/wpl-text.h"

/* Small enough to stay in the processor's cache on its way to the sink. */
#define PIECE_SIZE (256 * 1024)
#define N_SPELLINGS 8192
#define MAX_REMEMBERED_SIZE 4096

/* A trace repeats a few thousand strings millions of times, so each is escaped only once. There is
 * one table of these for each Form. */
struct _WplJsonSpelling
{
  guint64 key;
  const char *text;
  char *json; /* NULL until needed, and if too long to keep */
  gsize length;
};

typedef enum
{
  STRING_BY_ADDRESS,
  STRING_BY_ID,
  VALUE_BY_ID,
  N_FORMS,
} Form;

void
wpl_json_output_init (WplJsonOutput *self,
                      WplSink *sink,
                      WplStrings *strings,
                      GCancellable *cancellable)
{
  *self = (WplJsonOutput){
    .text = g_string_sized_new (2 * PIECE_SIZE - 1),
    .sink = sink,
    .cancellable = cancellable,
    .strings = strings,
    .spellings = g_new0 (WplJsonSpelling, N_FORMS * N_SPELLINGS),
  };
}

static void
flush (WplJsonOutput *self)
{
  if (self->error == NULL &&
      !g_cancellable_set_error_if_cancelled (self->cancellable, &self->error))
    wpl_sink_write (self->sink, self->text->str, self->text->len, &self->error);
  g_string_truncate (self->text, 0);
}

void
wpl_json_output_flush_if_full (WplJsonOutput *self)
{
  if (self->text->len >= PIECE_SIZE)
    flush (self);
}

gboolean
wpl_json_output_finish (WplJsonOutput *self, GError **error)
{
  flush (self);
  for (guint i = 0; i < N_FORMS * N_SPELLINGS; i++)
    g_free (self->spellings[i].json);
  g_free (self->spellings);
  g_string_free (self->text, TRUE);

  if (self->error == NULL)
    return TRUE;
  g_propagate_error (error, self->error);
  return FALSE;
}

static inline guint64
put_sign (WplJsonOutput *self, gint64 value)
{
  if (G_LIKELY (value >= 0))
    return value;
  wpl_json_put (self, "-");
  return -(guint64) value;
}

static inline void
put_digits (WplJsonOutput *self, guint64 value)
{
  enum
  {
    MAX_DIGITS = 24
  };
  char digits[2 * MAX_DIGITS] = { 0 };
  char *first = digits + MAX_DIGITS;

  for (; value >= 100; value /= 100)
    {
      guint pair = value % 100;

      *--first = '0' + pair % 10;
      *--first = '0' + pair / 10;
    }
  *--first = '0' + value % 10;
  if (value >= 10)
    *--first = '0' + value / 10;

  /* Copying a fixed length takes no call. */
  wpl_json_put_bytes (self, first, MAX_DIGITS);
  self->text->len -= first - digits;
}

void
wpl_json_put_integer (WplJsonOutput *self, gint64 value)
{
  put_digits (self, put_sign (self, value));
}

void
wpl_json_put_time (WplJsonOutput *self, gint64 time)
{
  guint64 magnitude = put_sign (self, time);
  guint part = magnitude % 1000;
  const char decimals[] = { '.', '0' + part / 100, '0' + part / 10 % 10, '0' + part % 10 };

  put_digits (self, magnitude / 1000);
  if (part != 0)
    wpl_json_put_bytes (self, decimals, sizeof decimals);
}

void
wpl_json_put_double (WplJsonOutput *self, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  if (!isfinite (value))
    wpl_json_put (self, "null");
  else if (fabs (value) < 0x1p53 && value == trunc (value))
    wpl_json_put_integer (self, (gint64) value);
  else if (g_ascii_strtod (g_ascii_formatd (text, sizeof text, "%.15g", value), NULL) == value)
    wpl_json_put (self, text);
  else
    wpl_json_put (self, g_ascii_dtostr (text, sizeof text, value));
}

void
wpl_json_put_value (WplJsonOutput *self, const char *json)
{
  g_autoptr (GString) padded = g_string_new (json);
  const char *at, *end;

  wpl_json_pad (padded);
  at = wpl_json_skip_space (padded->str);
  end = wpl_json_skip_value (at);
  if (end == NULL || *wpl_json_skip_space (end) != '\0')
    {
      wpl_text_append_json (self->text, json);
      return;
    }

  /* The space after a colon matters: HolisticTraceAnalysis finds a file's rank by `"rank": `. */
  while (at < end)
    {
      const char *next = *at == '"' ? wpl_json_read_string (at, NULL) : at + 1;

      if (!wpl_json_is_space (*at))
        wpl_json_put_bytes (self, at, next - at);
      if (*at == ':' || *at == ',')
        wpl_json_put (self, " ");
      at = next;
    }
}

static inline WplJsonSpelling *
find_spelling (WplJsonOutput *self, Form form, guint64 key, const char *text)
{
  guint64 hash = form == STRING_BY_ADDRESS ? wpl_hash_pair (key, 0) : key;
  WplJsonSpelling *spelling = &self->spellings[form * N_SPELLINGS + hash % N_SPELLINGS];

  if (G_UNLIKELY (spelling->key != key || spelling->text == NULL))
    {
      g_clear_pointer (&spelling->json, g_free);
      spelling->key = key;
      spelling->text = text != NULL ? text : wpl_strings_get (self->strings, key);
    }
  return spelling;
}

static G_GNUC_NO_INLINE void
spell_and_remember (WplJsonOutput *self, Form form, WplJsonSpelling *spelling)
{
  gsize start = self->text->len;

  if (form == VALUE_BY_ID)
    wpl_json_put_value (self, spelling->text);
  else
    wpl_text_append_json (self->text, spelling->text);

  spelling->length = self->text->len - start;
  if (spelling->length <= MAX_REMEMBERED_SIZE)
    spelling->json = g_memdup2 (self->text->str + start, spelling->length);
}

static inline void
put_spelling (WplJsonOutput *self, Form form, guint64 key, const char *text)
{
  WplJsonSpelling *spelling = find_spelling (self, form, key, text);

  if (G_LIKELY (spelling->json != NULL))
    wpl_json_put_bytes (self, spelling->json, spelling->length);
  else
    spell_and_remember (self, form, spelling);
}

void
wpl_json_put_string (WplJsonOutput *self, const char *text)
{
  put_spelling (self, STRING_BY_ADDRESS, GPOINTER_TO_SIZE (text), text);
}

void
wpl_json_put_string_id (WplJsonOutput *self, WplStringId id)
{
  put_spelling (self, STRING_BY_ID, id, NULL);
}

const char *
wpl_json_output_get_text (WplJsonOutput *self, WplStringId id)
{
  return find_spelling (self, STRING_BY_ID, id, NULL)->text;
}

void
wpl_json_put_arg (WplJsonOutput *self, const WplArg *arg)
{
  if (arg->type == WPL_ARG_INTEGER)
    wpl_json_put_integer (self, arg->integer);
  else if (arg->type == WPL_ARG_NUMBER)
    wpl_json_put_bytes (self, arg->digits, arg->n_digits);
  else
    put_spelling (self, arg->type == WPL_ARG_STRING ? STRING_BY_ID : VALUE_BY_ID, arg->text, NULL);
}
