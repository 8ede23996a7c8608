/* The hot loop: one event in its usual spelling. Whatever is rare goes to wpl-json-parser.c.
 * Each function takes the position of a value and returns the one after it, or NULL. */

#include "io/json/wpl-json-parser-private.h"

#include "io/json/wpl-json-digits.h"
#include "io/json/wpl-json-token.h"
#include "io/json/wpl-json-vector.h"
#include "model/wpl-args.h"
#include "model/wpl-time.h"

#define HOT static inline __attribute__ ((always_inline))

HOT gboolean
glue_matches (const WplJsonGlue *glue, const char *at)
{
  guint equal = wpl_vector_count_equal (at, glue->text);

  if (G_UNLIKELY (equal == WPL_VECTOR_SIZE))
    equal += wpl_vector_count_equal (at + WPL_VECTOR_SIZE, glue->text + WPL_VECTOR_SIZE);
  return equal >= glue->length;
}

HOT WplJsonGlue *
next_glue (WplJsonParser *self, WplJsonGlue *previous, const char **at)
{
  const char *position = *at;
  WplJsonGlue *glue;

#pragma GCC unroll 4
  for (guint i = 0; i < WPL_JSON_SUCCESSORS; i++)
    {
      glue = previous->successors[i];
      if (G_LIKELY (glue_matches (glue, position)))
        {
          *at = position + glue->length;
          return glue;
        }
    }

  /* Through a copy, so that the caller's position can stay in a register. */
  glue = wpl_json_parser_learn (self, previous, &position);
  *at = position;
  return glue;
}

HOT gboolean
ends_number (char c)
{
  return c == ',' || c == '}' || (guchar) c <= ' ';
}

/* NULL for anything but a plain run of digits. */
HOT const char *
read_unsigned (const char *at, guint64 *value)
{
  const char *end = wpl_digits_read (at, value);

  return end != at && ends_number (*end) ? end : NULL;
}

/* NULL for anything but digits with at most three decimals. */
HOT const char *
read_time (const char *at, gint64 *time)
{
  static const guint32 scales[] = { 0, 100, 10, 1 };
  guint64 whole, fraction = 0;
  const char *end = wpl_digits_read (at, &whole);

  if (end == at || whole >= WPL_TIME_MAX / 1000)
    return NULL;
  if (*end == '.')
    {
      guint count = wpl_digits_read_eight (end + 1, &fraction);

      if (count == 0 || count > 3)
        return NULL;
      fraction *= scales[count];
      end += 1 + count;
    }
  *time = whole * 1000 + fraction;
  return ends_number (*end) ? end : NULL;
}

static WplStringId
intern (WplJsonParser *self, const char *text, gsize length)
{
  guint64 hash = wpl_hash_bytes (text, length);
  WplJsonCacheEntry *entry = &self->cache[hash % WPL_JSON_CACHE_SIZE];

  if (G_UNLIKELY (entry->hash != hash || entry->length != length ||
                  memcmp (entry->text, text, length) != 0))
    {
      entry->id = wpl_strings_intern (self->strings, text, length, &entry->text);
      entry->length = length;
      entry->hash = hash;
    }
  return entry->id;
}

/* Most strings fit one vector. Their lengths are hard to predict, so nothing here branches on it.
 */
HOT WplStringId
intern_short (WplJsonParser *self, const char *text, guint length)
{
  guint in_word = MIN (length, 8);
  guint64 mask = ~(G_MAXUINT64 << 4 * in_word << 4 * in_word);
  guint64 head = GUINT64_FROM_LE (wpl_load64 (text)) & mask;
  guint64 tail = GUINT64_FROM_LE (wpl_load64 (text + length - in_word)) & mask;
  WplJsonShortEntry *entry =
      &self->short_cache[wpl_hash_pair (head + length, tail) % WPL_JSON_SHORT_CACHE_SIZE];

  /* The closing quote is compared too, which settles the length. */
  if (G_UNLIKELY (wpl_vector_count_equal (text, entry->text) <= length))
    {
      entry->id = intern (self, text, length);
      memcpy (entry->text, text, WPL_VECTOR_SIZE);
    }
  return entry->id;
}

HOT const char *
read_string (WplJsonParser *self, const char *at, WplStringId *id)
{
  guint plain = wpl_vector_count_plain (at + 1);
  const char *end = at + 1 + plain;

  if (G_LIKELY (plain < WPL_VECTOR_SIZE && *end == '"'))
    {
      *id = intern_short (self, at + 1, plain);
      return end + 1;
    }

  while (plain == WPL_VECTOR_SIZE)
    end += plain = wpl_vector_count_plain (end);

  if (G_LIKELY (*end == '"'))
    {
      *id = intern (self, at + 1, end - at - 1);
      return end + 1;
    }

  end = wpl_json_read_string (at, self->decoded);
  if (end != NULL)
    *id = intern (self, self->decoded->str, self->decoded->len);
  return end;
}

HOT guint8 *
reserve_args (WplJsonBatch *batch, gsize size)
{
  if (G_UNLIKELY (batch->args_capacity - batch->args_size < size))
    wpl_json_batch_grow_args (batch, size);
  return batch->args + batch->args_size;
}

static const char *
read_any_arg (WplJsonParser *self, WplStringId key, const char *at, WplJsonBatch *batch)
{
  WplStringId text = WPL_EMPTY_STRING;
  gboolean is_number;
  const char *end;
  guint64 magnitude;
  guint8 *out;

  at = wpl_json_skip_space (at);
  is_number = *at == '-' || wpl_json_is_digit (*at);
  end = *at == '"' ? read_string (self, at, &text) : wpl_json_skip_value (at);
  if (end == NULL)
    return NULL;

  out = wpl_args_put_key (reserve_args (batch, WPL_ARG_MAX_SIZE + (is_number ? end - at : 0)), key);
  if (*at == '"')
    out = wpl_args_put_text (out, WPL_ARG_STRING, text);
  else if (!is_number)
    out = wpl_args_put_text (out, WPL_ARG_JSON, intern (self, at, end - at));
  else if (wpl_digits_read (at + (*at == '-'), &magnitude) == end)
    out = wpl_args_put_integer (out, *at == '-' ? -(gint64) magnitude : (gint64) magnitude);
  else
    out = wpl_args_put_number (out, at, end - at);
  batch->args_size = out - batch->args;
  return end;
}

HOT const char *
read_args (WplJsonParser *self, const char *at, WplJsonEvent *event, WplJsonBatch *batch)
{
  WplJsonGlue *glue = &self->before_args;

  while ((glue = next_glue (self, glue, &at)) != NULL && glue->field != WPL_JSON_FIELD_END)
    {
      guint64 integer;
      const char *end = read_unsigned (at, &integer);

      if (G_LIKELY (end != NULL))
        {
          guint8 *out = wpl_args_put_key (reserve_args (batch, WPL_ARG_MAX_SIZE), glue->key);

          batch->args_size = wpl_args_put_integer (out, integer) - batch->args;
          if (glue->field == WPL_JSON_FIELD_CORRELATION)
            event->correlation = integer;
        }
      else
        {
          if (glue->field != WPL_JSON_FIELD_ARG)
            wpl_json_parser_read_field (self, glue->field, at, event);
          if ((end = read_any_arg (self, glue->key, at, batch)) == NULL)
            return NULL;
        }
      at = end;
    }
  return glue != NULL ? at : NULL;
}

HOT gboolean
is_one_letter (const char *at)
{
  return at[0] == '"' && g_ascii_isalpha (at[1]) && at[2] == '"';
}

HOT const char *
read_owner (const char *at, WplJsonOwner *owner)
{
  guint64 number;
  const char *end = read_unsigned (at, &number);

  *owner = 2 * number;
  return end;
}

HOT const char *
read_field (WplJsonParser *self,
            const WplJsonGlue *glue,
            const char *at,
            WplJsonEvent *event,
            WplJsonBatch *batch)
{
  const char *end = NULL;

  switch (glue->field)
    {
    case WPL_JSON_FIELD_PHASE:
      event->phase = at[1];
      end = is_one_letter (at) ? at + 3 : NULL;
      break;
    case WPL_JSON_FIELD_NAME:
      end = *at == '"' ? read_string (self, at, &event->name) : NULL;
      break;
    case WPL_JSON_FIELD_CATEGORY:
      end = *at == '"' ? read_string (self, at, &event->category) : NULL;
      break;
    case WPL_JSON_FIELD_PID:
      end = read_owner (at, &event->pid);
      break;
    case WPL_JSON_FIELD_TID:
      end = read_owner (at, &event->tid);
      break;
    case WPL_JSON_FIELD_TIME:
      event->flags |= WPL_JSON_HAS_TIME;
      end = read_time (at, &event->time);
      break;
    case WPL_JSON_FIELD_DURATION:
      event->flags |= WPL_JSON_HAS_DURATION;
      end = read_time (at, &event->duration);
      break;
    case WPL_JSON_FIELD_ID:
      event->flags |= WPL_JSON_HAS_ID;
      end = read_unsigned (at, &event->id);
      break;
    case WPL_JSON_FIELD_BINDING_POINT:
      event->flags |= WPL_JSON_BINDS_ENCLOSING;
      end = memcmp (at, "\"e\"", 3) == 0 ? at + 3 : NULL;
      break;
    case WPL_JSON_FIELD_ARGS:
      at = wpl_json_skip_space (at);
      if (G_LIKELY (*at == '{'))
        return read_args (self, at, event, batch);
      return *at == 'n' ? wpl_json_skip_value (at) : read_any_arg (self, glue->key, at, batch);
    case WPL_JSON_FIELD_STACK:
      event->flags |= WPL_JSON_HAS_STACK;
      batch->has_stacks = TRUE;
      return read_any_arg (self, glue->key, at, batch);
    case WPL_JSON_FIELD_EXTRA:
      return read_any_arg (self, glue->key, at, batch);
    default:
      break;
    }
  return G_LIKELY (end != NULL) ? end : wpl_json_parser_read_field (self, glue->field, at, event);
}

const char *
WPL_JSON_PARSE (WplJsonParser *self, const char *at, WplJsonBatch *batch)
{
  WplJsonGlue *glue = &self->before_event;
  gsize first_arg = batch->args_size;
  WplJsonEvent *event;

  if (G_UNLIKELY (batch->n_events == batch->event_capacity))
    wpl_json_batch_grow_events (batch);
  event = &batch->events[batch->n_events];
  *event = (WplJsonEvent){ 0 };

  glue = next_glue (self, glue, &at);
  if (G_UNLIKELY (glue != NULL && glue->field == WPL_JSON_FIELD_END))
    event->flags = WPL_JSON_IS_EMPTY;

  while (glue != NULL && glue->field != WPL_JSON_FIELD_END)
    {
      at = read_field (self, glue, at, event, batch);
      glue = at != NULL ? next_glue (self, glue, &at) : NULL;
    }
  if (G_UNLIKELY (glue == NULL))
    {
      batch->args_size = first_arg;
      return NULL;
    }

  if (batch->args_size != first_arg)
    {
      *reserve_args (batch, 1) = 0;
      batch->args_size++;
      event->args = first_arg + 1;
    }
  batch->n_events++;
  return at;
}
