#include "io/json/wpl-json-event.h"

#include <errno.h>
#include <string.h>

#include "model/wpl-hash.h"

WplJsonField
wpl_json_field_from_key (const char *key, gsize length)
{
  static const struct
  {
    const char *key;
    WplJsonField field;
  } fields[] = {
    { "ph", WPL_JSON_FIELD_PHASE },
    { "name", WPL_JSON_FIELD_NAME },
    { "cat", WPL_JSON_FIELD_CATEGORY },
    { "pid", WPL_JSON_FIELD_PID },
    { "tid", WPL_JSON_FIELD_TID },
    { "ts", WPL_JSON_FIELD_TIME },
    { "dur", WPL_JSON_FIELD_DURATION },
    { "args", WPL_JSON_FIELD_ARGS },
    { "id", WPL_JSON_FIELD_ID },
    { "id2", WPL_JSON_FIELD_ID2 },
    { "scope", WPL_JSON_FIELD_ID_SCOPE },
    { "s", WPL_JSON_FIELD_INSTANT_SCOPE },
    { "bp", WPL_JSON_FIELD_BINDING_POINT },
    { "bind_id", WPL_JSON_FIELD_EXTRA },
    { "flow_in", WPL_JSON_FIELD_FLOW_IN },
    { "flow_out", WPL_JSON_FIELD_FLOW_OUT },
    { "cut", WPL_JSON_FIELD_CUT },
    { "tts", WPL_JSON_FIELD_EXTRA },
    { "tdur", WPL_JSON_FIELD_EXTRA },
    { "cname", WPL_JSON_FIELD_EXTRA },
    { "sf", WPL_JSON_FIELD_EXTRA },
    { "esf", WPL_JSON_FIELD_EXTRA },
    { "stack", WPL_JSON_FIELD_EXTRA },
    { "estack", WPL_JSON_FIELD_EXTRA },
  };

  for (guint i = 0; i < G_N_ELEMENTS (fields); i++)
    if (strlen (fields[i].key) == length && memcmp (fields[i].key, key, length) == 0)
      return fields[i].field;
  return WPL_JSON_FIELD_UNKNOWN;
}

guint64
wpl_json_id_from_text (const char *text)
{
  gboolean is_hex = text[0] == '0' && g_ascii_tolower (text[1]) == 'x';
  const char *digits = is_hex ? text + 2 : text;
  char *end;
  guint64 id;

  errno = 0;
  id = g_ascii_strtoull (digits, &end, is_hex ? 16 : 10);
  /* A trace that has been through a table of floats has ids such as 12.0. */
  if (g_ascii_isxdigit (*digits) && end != digits && errno == 0 &&
      (*end == '\0' || g_str_equal (end, ".0")))
    return id;
  return wpl_hash_bytes (text, strlen (text));
}

void
wpl_json_batch_reset (WplJsonBatch *self, guint64 offset)
{
  self->offset = offset;
  self->n_events = 0;
  self->args_size = 0;
  self->has_stacks = FALSE;
  self->warnings = (WplWarnings){ 0 };
}

void
wpl_json_batch_clear (WplJsonBatch *self)
{
  g_free (self->events);
  g_free (self->args);
  *self = (WplJsonBatch){ 0 };
}

void
wpl_json_batch_grow_args (WplJsonBatch *self, gsize needed)
{
  self->args_capacity = 2 * (self->args_size + needed) + 4096;
  self->args = g_realloc (self->args, self->args_capacity);
}

void
wpl_json_batch_grow_events (WplJsonBatch *self)
{
  self->event_capacity = 2 * self->event_capacity + 64;
  self->events = g_renew (WplJsonEvent, self->events, self->event_capacity);
}
