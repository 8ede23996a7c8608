/* The parser's state and its unhurried half; wpl-json-parse.c is the hot loop. */

#include "io/json/wpl-json-parser-private.h"

#if defined(__aarch64__)
#include <sys/auxv.h>
#endif

#include "io/json/wpl-json-token.h"
#include "model/wpl-args.h"
#include "model/wpl-hash.h"

#define MAX_GLUES 4096

typedef struct
{
  const char *name;
  WplJsonParseFunc parse;
} Variant;

static Variant
choose_variant (WplJsonScan scan)
{
#if defined(__x86_64__)
  if (scan == WPL_JSON_SCAN_FASTEST && __builtin_cpu_supports ("avx2") &&
      __builtin_cpu_supports ("bmi") && __builtin_cpu_supports ("bmi2"))
    return (Variant){ "avx2", wpl_json_parse_avx2 };
#elif defined(__aarch64__)
  if (scan == WPL_JSON_SCAN_FASTEST && (getauxval (AT_HWCAP) & HWCAP_ASIMD) != 0)
    return (Variant){ "neon", wpl_json_parse_neon };
#endif
  return (Variant){ "portable", wpl_json_parse_portable };
}

const char *
wpl_json_scan_get_name (WplJsonScan scan)
{
  return choose_variant (scan).name;
}

static guint
glue_hash (gconstpointer key)
{
  const WplJsonGlue *glue = key;

  return wpl_hash_bytes (glue->text, glue->length) + glue->in_args;
}

static gboolean
glue_equal (gconstpointer a_key, gconstpointer b_key)
{
  const WplJsonGlue *a = a_key;
  const WplJsonGlue *b = b_key;

  return a->in_args == b->in_args && a->length == b->length &&
         memcmp (a->text, b->text, a->length) == 0;
}

static void
glue_init (WplJsonParser *self, WplJsonGlue *glue, gboolean in_args)
{
  *glue = (WplJsonGlue){ .in_args = in_args };
  for (guint i = 0; i < WPL_JSON_SUCCESSORS; i++)
    glue->successors[i] = &self->unmatchable;
}

WplJsonParser *
wpl_json_parser_new (WplStrings *strings, WplJsonScan scan)
{
  WplJsonParser *self = g_new0 (WplJsonParser, 1);

  self->parse = choose_variant (scan).parse;
  self->strings = strings;
  self->decoded = g_string_new (NULL);
  self->glues = g_hash_table_new_full (glue_hash, glue_equal, g_free, NULL);
  glue_init (self, &self->before_event, FALSE);
  glue_init (self, &self->before_args, TRUE);
  /* Longer than any comparison can confirm. */
  self->unmatchable.length = WPL_JSON_GLUE_SIZE + 1;

  return self;
}

void
wpl_json_parser_free (WplJsonParser *self)
{
  g_string_free (self->decoded, TRUE);
  g_hash_table_unref (self->glues);
  g_free (self);
}

WplJsonParseFunc
wpl_json_parser_get_parse_func (WplJsonParser *self)
{
  return self->parse;
}

static WplStringId
intern_decoded (WplJsonParser *self)
{
  return wpl_strings_intern (self->strings, self->decoded->str, self->decoded->len, NULL);
}

/* Leaves the key in self->decoded. */
static const char *
skip_glue (WplJsonParser *self, const char *at, gboolean is_first, gboolean *is_end)
{
  at = wpl_json_skip_space (at + is_first);
  *is_end = *at == '}';
  if (*is_end)
    return at + 1;

  if (!is_first && *at != ',')
    return NULL;
  at = wpl_json_skip_space (at + !is_first);
  if (*at != '"' || (at = wpl_json_read_string (at, self->decoded)) == NULL)
    return NULL;
  at = wpl_json_skip_space (at);
  return *at == ':' ? wpl_json_skip_space (at + 1) : NULL;
}

static void
classify_key (WplJsonParser *self, WplJsonGlue *glue)
{
  static const char *const correlation_keys[] = { "correlation", "correlationId", "correlation_id",
                                                  NULL };
  const char *key = self->decoded->str;

  if (glue->in_args)
    glue->field = g_strv_contains (correlation_keys, key) ? WPL_JSON_FIELD_CORRELATION
                  : g_str_equal (key, "finished")         ? WPL_JSON_FIELD_FINISHED
                                                          : WPL_JSON_FIELD_ARG;
  else if (g_str_equal (key, "sf") || g_str_equal (key, "esf"))
    glue->field = WPL_JSON_FIELD_STACK;
  else if ((glue->field = wpl_json_field_from_key (key, self->decoded->len)) ==
           WPL_JSON_FIELD_UNKNOWN)
    glue->field = WPL_JSON_FIELD_EXTRA;

  if (glue->field == WPL_JSON_FIELD_EXTRA || glue->field == WPL_JSON_FIELD_STACK)
    g_string_prepend_c (self->decoded, '@');
  glue->key = intern_decoded (self);
}

WplJsonGlue *
wpl_json_parser_learn (WplJsonParser *self, WplJsonGlue *previous, const char **at)
{
  gboolean is_end;
  const char *end = skip_glue (
      self, *at, previous == &self->before_event || previous == &self->before_args, &is_end);
  WplJsonGlue *glue = NULL;
  WplJsonGlue found;

  if (end == NULL)
    return NULL;

  glue_init (self, &found, previous->in_args);
  if (end - *at <= WPL_JSON_GLUE_SIZE)
    {
      found.length = end - *at;
      memcpy (found.text, *at, found.length);
      glue = g_hash_table_lookup (self->glues, &found);
    }
  *at = end;

  if (glue == NULL)
    {
      found.field = WPL_JSON_FIELD_END;
      if (!is_end)
        classify_key (self, &found);
      if (found.length == 0 || g_hash_table_size (self->glues) == MAX_GLUES)
        {
          self->unlearned[found.in_args] = found;
          return &self->unlearned[found.in_args];
        }
      glue = g_memdup2 (&found, sizeof found);
      g_hash_table_add (self->glues, glue);
    }

  memmove (previous->successors + 1, previous->successors, (WPL_JSON_SUCCESSORS - 1) * sizeof glue);
  previous->successors[0] = glue;
  return glue;
}

static WplJsonTimeStatus
decoded_to_time (WplJsonParser *self, gint64 *time)
{
  return wpl_json_convert_time (self->decoded->str, self->decoded->str + self->decoded->len, time);
}

static WplJsonOwner
decoded_to_owner (WplJsonParser *self)
{
  gint64 number;

  if (g_ascii_string_to_signed (self->decoded->str, 10, -WPL_ARG_INTEGER_MAX, WPL_ARG_INTEGER_MAX,
                                &number, NULL))
    return 2 * number;
  if (wpl_json_is_digit (self->decoded->str[0]) &&
      decoded_to_time (self, &number) == WPL_JSON_TIME_VALID && number % 1000 == 0)
    return 2 * (number / 1000);
  return 2 * (gint64) intern_decoded (self) + 1;
}

static guint64
decoded_to_id (WplJsonParser *self)
{
  return wpl_json_id_from_text (self->decoded->str);
}

/* {"local": id} or {"global": id}, already known to be valid. */
static void
read_scoped_id (WplJsonParser *self, const char *at, WplJsonEvent *event)
{
  gboolean is_end;

  if (*at != '{' || (at = skip_glue (self, at, TRUE, &is_end)) == NULL || is_end)
    return;
  event->flags |=
      WPL_JSON_HAS_ID | (g_str_equal (self->decoded->str, "local") ? WPL_JSON_ID_IS_LOCAL : 0);
  wpl_json_read_as_text (at, self->decoded);
  event->id = decoded_to_id (self);
}

static void
set_flag (WplJsonEvent *event, WplJsonFlags flag, gboolean is_set)
{
  event->flags = is_set ? event->flags | flag : event->flags & ~flag;
}

const char *
wpl_json_parser_read_field (WplJsonParser *self,
                            WplJsonField field,
                            const char *at,
                            WplJsonEvent *event)
{
  const char *end = wpl_json_read_as_text (at = wpl_json_skip_space (at), self->decoded);
  const char *text = self->decoded->str;

  if (end == NULL)
    return NULL;

  switch (field)
    {
    case WPL_JSON_FIELD_PHASE:
      event->phase = self->decoded->len == 1 ? text[0] : '\0';
      break;
    case WPL_JSON_FIELD_NAME:
      event->name = intern_decoded (self);
      break;
    case WPL_JSON_FIELD_CATEGORY:
      event->category = intern_decoded (self);
      break;
    case WPL_JSON_FIELD_ID_SCOPE:
      event->id_scope = intern_decoded (self);
      break;
    case WPL_JSON_FIELD_PID:
      event->pid = decoded_to_owner (self);
      break;
    case WPL_JSON_FIELD_TID:
      event->tid = decoded_to_owner (self);
      break;
    case WPL_JSON_FIELD_TIME:
      set_flag (event, WPL_JSON_HAS_TIME,
                decoded_to_time (self, &event->time) == WPL_JSON_TIME_VALID);
      break;
    case WPL_JSON_FIELD_DURATION:
      event->duration = -1;
      set_flag (event, WPL_JSON_HAS_DURATION,
                decoded_to_time (self, &event->duration) != WPL_JSON_TIME_INVALID);
      break;
    case WPL_JSON_FIELD_ID:
      event->id = decoded_to_id (self);
      event->flags |= WPL_JSON_HAS_ID;
      break;
    case WPL_JSON_FIELD_ID2:
      read_scoped_id (self, at, event);
      break;
    case WPL_JSON_FIELD_CORRELATION:
      event->correlation = *text != '\0' ? decoded_to_id (self) : 0;
      break;
    case WPL_JSON_FIELD_FINISHED:
      if (g_str_equal (text, "false"))
        event->flags |= WPL_JSON_IS_UNFINISHED;
      break;
    case WPL_JSON_FIELD_INSTANT_SCOPE:
      event->instant_scope = text[0];
      break;
    case WPL_JSON_FIELD_BINDING_POINT:
      set_flag (event, WPL_JSON_BINDS_ENCLOSING, g_str_equal (text, "e"));
      break;
    case WPL_JSON_FIELD_CUT:
      if (g_str_equal (text, "start") || g_str_equal (text, "both"))
        event->flags |= WPL_JSON_IS_CLIPPED;
      if (g_str_equal (text, "end") || g_str_equal (text, "both"))
        event->flags |= WPL_JSON_IS_UNFINISHED;
      break;
    case WPL_JSON_FIELD_FLOW_IN:
    case WPL_JSON_FIELD_FLOW_OUT:
      set_flag (event, field == WPL_JSON_FIELD_FLOW_IN ? WPL_JSON_FLOW_IN : WPL_JSON_FLOW_OUT,
                g_str_equal (text, "true") || g_str_equal (text, "1"));
      break;
    default:
      break;
    }
  return end;
}
