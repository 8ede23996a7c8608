#include "io/json/wpl-json-import.h"

#include <glib/gi18n.h>
#include <math.h>

#include "io/json/wpl-json-dialect.h"
#include "io/json/wpl-json-pairs.h"
#include "io/json/wpl-json-tracks.h"
#include "model/wpl-error.h"
#include "model/wpl-hash.h"
#include "model/wpl-text.h"

#define MAX_KEYS_NAMED 5

struct _WplJsonImport
{
  WplBuilder *builder;
  WplStrings *strings;
  WplWarnings *warnings;
  WplJsonTracks *tracks;
  WplJsonDialect *dialect;
  WplJsonPairs *pairs;

  guint64 n_events;
  GPtrArray *first_keys;
  WplSliceRow previous;

  WplWarning at_zero;
  gint64 earliest_after_zero;
};

/* An event with its place in the file and in the builder's arguments. */
typedef struct
{
  const WplJsonEvent *json;
  guint64 offset;
  guint32 args;
} Event;

WplJsonImport *
wpl_json_import_new (WplBuilder *builder)
{
  WplJsonImport *self = g_new0 (WplJsonImport, 1);

  self->builder = builder;
  self->strings = wpl_builder_get_strings (builder);
  self->warnings = wpl_builder_get_warnings (builder);
  self->tracks = wpl_json_tracks_new (builder);
  self->dialect = wpl_json_dialect_new (builder);
  self->pairs = wpl_json_pairs_new (builder);
  self->first_keys = g_ptr_array_new_with_free_func (g_free);
  self->earliest_after_zero = G_MAXINT64;
  return self;
}

void
wpl_json_import_free (WplJsonImport *self)
{
  wpl_json_tracks_free (self->tracks);
  wpl_json_dialect_free (self->dialect);
  wpl_json_pairs_free (self->pairs);
  g_ptr_array_unref (self->first_keys);
  g_free (self);
}

static void
warn (WplJsonImport *self, WplWarningCause cause, const Event *event)
{
  wpl_warnings_add (self->warnings, cause, 1, event->offset);
}

static guint
thread_of (WplJsonImport *self, const Event *event)
{
  return wpl_json_tracks_get_thread (self->tracks, event->json->pid, event->json->tid);
}

static guint
async_track_of (WplJsonImport *self, const Event *event)
{
  const WplJsonEvent *json = event->json;

  return wpl_json_tracks_get_async (
      self->tracks, json->pid, json->category != WPL_EMPTY_STRING ? json->category : json->name);
}

static inline WplSliceRow
make_row (WplJsonImport *self, const Event *event, guint track)
{
  const WplJsonEvent *json = event->json;

  return (WplSliceRow){
    .start = json->time,
    .correlation = json->correlation,
    .track = track,
    .label = wpl_json_dialect_get_label (self->dialect, json->name, json->category, event->args),
    .args = event->args,
  };
}

static inline void
note_start (WplJsonImport *self, const Event *event)
{
  if (G_LIKELY (event->json->time != 0))
    self->earliest_after_zero = MIN (self->earliest_after_zero, event->json->time);
  else if (self->at_zero.count++ == 0)
    self->at_zero.offset = event->offset;
}

static guint64
scoped_id (const WplJsonEvent *json)
{
  if (G_LIKELY (json->id_scope == WPL_EMPTY_STRING && (json->flags & WPL_JSON_ID_IS_LOCAL) == 0))
    return json->id;
  return json->id + wpl_hash_pair (json->id_scope, (json->flags & WPL_JSON_ID_IS_LOCAL) != 0
                                                       ? json->pid
                                                       : G_MININT64);
}

/* The form in which a slice carries its own flow: "bind_id" with "flow_in" or "flow_out". */
static void
add_bound_flow (WplJsonImport *self, const WplJsonEvent *json, guint track)
{
  gboolean flows_in = (json->flags & WPL_JSON_FLOW_IN) != 0;
  gboolean flows_out = (json->flags & WPL_JSON_FLOW_OUT) != 0;
  WplFlowPoint point = {
    .time = json->time, .id = json->id, .track = track, .binds_to_next = TRUE
  };

  if (G_LIKELY (!flows_in && !flows_out))
    return;
  point.role = !flows_in ? WPL_FLOW_START : flows_out ? WPL_FLOW_STEP : WPL_FLOW_FINISH;
  wpl_builder_add_flow_point (self->builder, &point);
}

static void
add_complete (WplJsonImport *self, const Event *event)
{
  const WplJsonEvent *json = event->json;
  WplSliceRow *row = &self->previous;

  if (G_UNLIKELY ((json->flags & WPL_JSON_HAS_DURATION) == 0))
    {
      warn (self, WPL_WARNING_MISSING_TIME, event);
      return;
    }

  *row = make_row (self, event, thread_of (self, event));
  if (G_LIKELY (json->duration >= 0 && json->duration <= WPL_TIME_MAX - json->time))
    row->duration = json->duration;
  else
    warn (self, WPL_WARNING_BAD_DURATION, event);

  note_start (self, event);
  wpl_builder_add_slice (self->builder, row);
  add_bound_flow (self, json, row->track);
}

static void
add_instant (WplJsonImport *self, const Event *event, guint track)
{
  WplSliceRow row = make_row (self, event, track);

  row.flags = WPL_SLICE_INSTANT;
  wpl_builder_add_slice (self->builder, &row);
}

static guint
instant_track_of (WplJsonImport *self, const Event *event)
{
  if (event->json->instant_scope == 'g')
    return wpl_json_tracks_get_global (self->tracks);
  if (event->json->instant_scope == 'p')
    return wpl_json_tracks_get_async (self->tracks, event->json->pid, WPL_EMPTY_STRING);
  return thread_of (self, event);
}

static void
add_half (WplJsonImport *self, const Event *event)
{
  const WplJsonEvent *json = event->json;
  gboolean is_sync = json->phase == 'B' || json->phase == 'E';
  gboolean is_old_async = json->phase == 'S' || json->phase == 'F';
  WplJsonHalf half = {
    .row = { .start = json->time, .correlation = json->correlation, .args = event->args },
    .offset = event->offset,
    .name = is_sync ? WPL_EMPTY_STRING : json->name,
    .is_begin = json->phase == 'B' || json->phase == 'b' || json->phase == 'S',
  };

  if (half.is_begin)
    {
      half.row =
          make_row (self, event, is_sync ? thread_of (self, event) : async_track_of (self, event));
      note_start (self, event);
      add_bound_flow (self, json, half.row.track);
    }

  if (is_sync)
    half.stack = thread_of (self, event);
  else
    half.stack =
        scoped_id (json) + wpl_hash_pair (json->category, is_old_async ? json->name : G_MAXUINT64);
  wpl_json_pairs_add (self->pairs, &half);
}

static void
add_flow_point (WplJsonImport *self, const Event *event)
{
  const WplJsonEvent *json = event->json;
  WplFlowPoint point = {
    .time = json->time,
    .id = scoped_id (json),
    .track = thread_of (self, event),
    .category = json->category,
    .name = json->name,
    .kind = wpl_json_dialect_get_flow_kind (self->dialect, json->category),
    .role = json->phase == 's'   ? WPL_FLOW_START
            : json->phase == 't' ? WPL_FLOW_STEP
                                 : WPL_FLOW_FINISH,
    .binds_to_next = json->phase == 'f' && (json->flags & WPL_JSON_BINDS_ENCLOSING) == 0,
  };

  /* Kineto follows each launch and each kernel with a flow event that repeats its correlation. */
  if (point.kind == WPL_FLOW_LAUNCH && point.id == self->previous.correlation &&
      point.track == self->previous.track && point.time == self->previous.start)
    return;
  wpl_builder_add_flow_point (self->builder, &point);
}

/* FALSE for a value that is no number at all. nan, inf and null are gaps. */
static gboolean
counter_value (WplJsonImport *self, const WplArg *arg, double *value)
{
  g_autofree char *text = NULL;
  char *end;

  *value = (double) arg->integer;
  if (arg->type == WPL_ARG_INTEGER)
    return TRUE;

  text = wpl_arg_to_text (arg, self->strings);
  *value = g_ascii_strtod (text, &end);
  if (end == text || !isfinite (*value))
    *value = NAN;
  return end != text || g_str_equal (text, "null");
}

static void
add_samples (WplJsonImport *self, const Event *event)
{
  const guint8 *args = wpl_builder_get_args (self->builder, event->args);
  WplArg arg;
  double value;

  while (wpl_args_next (&args, &arg))
    if (counter_value (self, &arg, &value) && !wpl_json_dialect_is_extra (self->dialect, arg.key))
      wpl_builder_add_sample (self->builder,
                              wpl_json_tracks_get_counter (self->tracks, event->json, arg.key),
                              event->json->time, value);
}

static void
add_timed_event (WplJsonImport *self, const Event *event)
{
  switch (event->json->phase)
    {
    case 'X':
      add_complete (self, event);
      break;
    case 's':
    case 't':
    case 'f':
      add_flow_point (self, event);
      break;
    case 'B':
    case 'E':
    case 'b':
    case 'e':
    case 'S':
    case 'F':
      add_half (self, event);
      break;
    case 'C':
      add_samples (self, event);
      break;
    case 'i':
    case 'I':
    case 'R':
    case 'P':
      add_instant (self, event, instant_track_of (self, event));
      break;
    default: /* steps of async slices, and the lives of objects */
      add_instant (self, event, async_track_of (self, event));
    }
}

static inline void
add_event (WplJsonImport *self, const Event *event)
{
  enum
  {
    UNKNOWN,
    TIMED,
    METADATA,
    IGNORED
  };
  static const guint8 treatments[256] = {
    ['X'] = TIMED,   ['B'] = TIMED,    ['E'] = TIMED,   ['i'] = TIMED,   ['I'] = TIMED,
    ['R'] = TIMED,   ['C'] = TIMED,    ['b'] = TIMED,   ['n'] = TIMED,   ['e'] = TIMED,
    ['S'] = TIMED,   ['T'] = TIMED,    ['p'] = TIMED,   ['F'] = TIMED,   ['s'] = TIMED,
    ['t'] = TIMED,   ['f'] = TIMED,    ['P'] = TIMED,   ['N'] = TIMED,   ['O'] = TIMED,
    ['D'] = TIMED,   ['M'] = METADATA, ['V'] = IGNORED, ['v'] = IGNORED, ['c'] = IGNORED,
    ['('] = IGNORED, [')'] = IGNORED,  ['='] = IGNORED,
  };
  const WplJsonEvent *json = event->json;
  int treatment = treatments[(guchar) json->phase];

  self->n_events += treatment != UNKNOWN;
  if (G_LIKELY (treatment == TIMED && (json->flags & WPL_JSON_HAS_TIME) != 0))
    add_timed_event (self, event);
  else if (treatment == TIMED)
    warn (self, WPL_WARNING_MISSING_TIME, event);
  else if (treatment == METADATA)
    wpl_json_tracks_describe (self->tracks, json,
                              wpl_builder_get_args (self->builder, event->args));
  else if (treatment == UNKNOWN && (json->flags & WPL_JSON_IS_EMPTY) == 0)
    warn (self, WPL_WARNING_UNREADABLE_EVENT, event);
}

void
wpl_json_import_add_batch (WplJsonImport *self, const WplJsonBatch *batch)
{
  guint32 args = wpl_builder_add_args (self->builder, batch->args, batch->args_size);

  /* There was no room for them, and the load is about to be refused. */
  if (args == 0)
    return;

  for (const WplJsonEvent *json = batch->events;
       json != NULL && json < batch->events + batch->n_events; json++)
    add_event (self, &(Event){ json, batch->offset + json->offset,
                               json->args != 0 ? args + json->args - 1 : 0 });
}

void
wpl_json_import_add_metadata (WplJsonImport *self, const char *key, const char *json)
{
  wpl_builder_add_metadata (self->builder, key, json);
  if (g_str_equal (key, "deviceProperties"))
    wpl_json_tracks_describe_devices (self->tracks, json);
  if (self->first_keys->len < MAX_KEYS_NAMED)
    g_ptr_array_add (self->first_keys, wpl_text_printable (key, 40));
}

static void
refuse (WplJsonImport *self, GError **error)
{
  g_autofree char *keys = NULL;

  if (self->warnings->of[WPL_WARNING_TRUNCATED].count != 0 ||
      self->warnings->of[WPL_WARNING_DAMAGED_COMPRESSION].count != 0)
    g_set_error_literal (error, WPL_ERROR, WPL_ERROR_DAMAGED,
                         _ ("The file breaks off before its first complete event"));
  else if (self->first_keys->len == 0)
    g_set_error_literal (error, WPL_ERROR, WPL_ERROR_NOT_A_TRACE,
                         _ ("It is not a trace: it starts like JSON, but holds no trace events"));
  else
    {
      g_ptr_array_add (self->first_keys, NULL);
      keys = g_strjoinv (", ", (char **) self->first_keys->pdata);
      g_set_error (error, WPL_ERROR, WPL_ERROR_NOT_A_TRACE,
                   _ ("It is not a trace: it is JSON with no events under “traceEvents” (its first "
                      "keys: %s)"),
                   keys);
    }
}

gboolean
wpl_json_import_finish (WplJsonImport *self, GCancellable *cancellable, GError **error)
{
  if (self->n_events == 0)
    {
      refuse (self, error);
      return FALSE;
    }

  if (self->at_zero.count > 0 && self->earliest_after_zero > WPL_HOUR &&
      self->earliest_after_zero != G_MAXINT64)
    {
      wpl_warnings_add (self->warnings, WPL_WARNING_ZERO_TIMESTAMP, self->at_zero.count,
                        self->at_zero.offset);
      wpl_builder_distrust_zero (self->builder);
    }
  wpl_json_tracks_finish (self->tracks);
  return wpl_json_pairs_finish (self->pairs, cancellable, error);
}
