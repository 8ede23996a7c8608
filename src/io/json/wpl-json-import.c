#include "io/json/wpl-json-import.h"

#include <glib/gi18n.h>
#include <math.h>

#include "io/json/wpl-json-dialect.h"
#include "io/json/wpl-json-pairs.h"
#include "io/json/wpl-json-samples.h"
#include "io/json/wpl-json-stacks.h"
#include "io/json/wpl-json-tracks.h"
#include "model/wpl-error.h"
#include "model/wpl-hash.h"
#include "model/wpl-large.h"
#include "model/wpl-text.h"

#define MAX_KEYS_NAMED 5
#define RARE_FLAGS \
  (WPL_JSON_FLOW_IN | WPL_JSON_FLOW_OUT | WPL_JSON_IS_UNFINISHED | WPL_JSON_IS_CLIPPED)

struct _WplJsonImport
{
  WplBuilder *builder;
  WplStrings *strings;
  WplWarnings *warnings;
  WplJsonTracks *tracks;
  WplJsonDialect *dialect;
  WplJsonPairs *pairs;
  WplJsonStacks *stacks;

  /* "stackFrames" usually comes last. From the first event that refers to it all events wait, so
   * that they keep their order. */
  GArray *waiting;
  GArray *waiting_samples;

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

typedef struct
{
  WplJsonEvent json;
  guint64 offset;
} WaitingEvent; /* its args are the builder's */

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
  self->stacks = wpl_json_stacks_new (builder);
  self->waiting = g_array_new (FALSE, FALSE, sizeof (WaitingEvent));
  self->waiting_samples = g_array_new (FALSE, FALSE, sizeof (WaitingEvent));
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
  wpl_json_stacks_free (self->stacks);
  g_array_unref (self->waiting);
  g_array_unref (self->waiting_samples);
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
add_bound_flow (WplJsonImport *self, const Event *event, guint track)
{
  const WplJsonEvent *json = event->json;
  gboolean flows_in = (json->flags & WPL_JSON_FLOW_IN) != 0;
  gboolean flows_out = (json->flags & WPL_JSON_FLOW_OUT) != 0;
  WplFlowPoint point = { .time = json->time, .id = json->id, .track = track };
  WplArg id;

  if (!flows_in && !flows_out)
    return;
  if (wpl_args_find (wpl_builder_get_args (self->builder, event->args),
                     wpl_strings_add (self->strings, "@bind_id"), &id))
    {
      g_autofree char *text = wpl_arg_to_text (&id, self->strings);

      point.id = wpl_json_id_from_text (text);
    }
  point.role = !flows_in ? WPL_FLOW_START : flows_out ? WPL_FLOW_STEP : WPL_FLOW_FINISH;
  wpl_builder_add_flow_point (self->builder, &point);
}

static void
apply_rare_flags (WplJsonImport *self, const Event *event, WplSliceRow *row)
{
  if ((event->json->flags & WPL_JSON_IS_UNFINISHED) != 0)
    row->flags |= WPL_SLICE_UNFINISHED;
  if ((event->json->flags & WPL_JSON_IS_CLIPPED) != 0)
    row->flags |= WPL_SLICE_CLIPPED;
  add_bound_flow (self, event, row->track);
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
  if (G_UNLIKELY ((json->flags & RARE_FLAGS) != 0))
    apply_rare_flags (self, event, row);
  wpl_builder_add_slice (self->builder, row);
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
      apply_rare_flags (self, event, &half.row);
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
    .kind = wpl_json_dialect_get_flow_kind (self->dialect, json->category, json->name),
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
  /* Microsoft's C library prints 1.#INF. */
  if (*end != '\0' || !isfinite (*value))
    *value = NAN;
  return (end != text && (*end == '\0' || *end == '#')) || g_str_equal (text, "null");
}

static void
add_counter (WplJsonImport *self, const Event *event)
{
  const guint8 *args = wpl_builder_get_args (self->builder, event->args);
  gboolean has_others = FALSE;
  WplArg arg;
  double value;

  while (wpl_args_next (&args, &arg))
    if (wpl_json_dialect_is_extra (self->dialect, arg.key))
      continue;
    else if (counter_value (self, &arg, &value))
      wpl_builder_add_sample (self->builder,
                              wpl_json_tracks_get_counter (self->tracks, event->json, arg.key),
                              event->json->time, value);
    else
      has_others = TRUE;

  /* What cannot be plotted can still be read. */
  if (has_others)
    add_instant (self, event, async_track_of (self, event));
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
      add_counter (self, event);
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

static void
hold (const WplJsonBatch *batch, guint32 args, GArray *waiting)
{
  for (gsize i = 0; i < batch->n_events; i++)
    {
      WaitingEvent event = { batch->events[i], batch->offset + batch->events[i].offset };

      if (event.json.args != 0)
        event.json.args += args - 1;
      g_array_append_val (waiting, event);
    }
}

static void
add_events (
    WplJsonImport *self, const WplJsonEvent *events, gsize count, guint64 offset, guint32 args)
{
  const WplJsonThreads *threads = wpl_json_tracks_get_threads (self->tracks);
  gsize n_prefetching =
      wpl_json_threads_exceed_cache (threads) && count > WPL_LOOKAHEAD ? count - WPL_LOOKAHEAD : 0;

  for (gsize i = 0; i < count; i++)
    {
      const WplJsonEvent *json = &events[i];

      if (G_UNLIKELY (i < n_prefetching))
        wpl_json_threads_prefetch (threads, json + WPL_LOOKAHEAD);
      add_event (self, &(Event){ json, offset + json->offset,
                                 json->args != 0 ? args + json->args - 1 : 0 });
    }
}

void
wpl_json_import_add_batch (WplJsonImport *self, const WplJsonBatch *batch)
{
  guint32 args = wpl_builder_add_args (self->builder, batch->args, batch->args_size);

  /* There was no room for them, and the load is about to be refused. */
  if (args == 0)
    return;

  if (batch->has_stacks || self->waiting->len > 0)
    hold (batch, args, self->waiting);
  else
    add_events (self, batch->events, batch->n_events, batch->offset, args);
}

static gboolean
add_waiting (WplJsonImport *self, GArray *waiting, GCancellable *cancellable, GError **error)
{
  for (guint i = 0; i < waiting->len; i++)
    {
      WaitingEvent *event = &g_array_index (waiting, WaitingEvent, i);

      /* Stacks can be far larger written out than in the file. */
      if (g_cancellable_set_error_if_cancelled (cancellable, error) ||
          !wpl_builder_check_limits (self->builder, error))
        return FALSE;

      if ((event->json.flags & WPL_JSON_HAS_STACK) != 0 && event->json.phase != 'C')
        event->json.args = wpl_json_stacks_expand (self->stacks, event->json.args);
      if (waiting == self->waiting_samples && event->json.pid == 0)
        event->json.pid = wpl_json_tracks_find_pid (self->tracks, event->json.tid);
      event->json.offset = 0;
      add_events (self, &event->json, 1, event->offset, 1);
    }
  return TRUE;
}

static gboolean
add_stack_samples (WplJsonImport *self, const char *json, guint64 offset)
{
  WplJsonBatch batch = { .offset = offset };
  guint32 args;

  if (!wpl_json_read_samples (json, self->strings, &batch))
    return FALSE;

  args = wpl_builder_add_args (self->builder, batch.args, batch.args_size);
  if (args != 0)
    hold (&batch, args, self->waiting_samples);
  wpl_warnings_merge (self->warnings, &batch.warnings);
  wpl_json_batch_clear (&batch);
  return TRUE;
}

void
wpl_json_import_add_metadata (WplJsonImport *self,
                              const char *key,
                              const char *json,
                              guint64 offset)
{
  if (g_str_equal (key, "samples") && add_stack_samples (self, json, offset))
    return;

  wpl_builder_add_metadata (self->builder, key, json);
  if (g_str_equal (key, "deviceProperties"))
    wpl_json_tracks_describe_devices (self->tracks, json);
  else if (g_str_equal (key, "stackFrames"))
    wpl_json_stacks_add_frames (self->stacks, json);
  else if (g_str_equal (key, "systemTraceEvents") && json[0] == '"' && json[1] != '"')
    wpl_builder_add_note (self->builder, "system_trace",
                          _ ("The file also holds a trace of the operating system "
                             "(“systemTraceEvents”), which is not shown."));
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
  if (!add_waiting (self, self->waiting, cancellable, error) ||
      !add_waiting (self, self->waiting_samples, cancellable, error))
    return FALSE;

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
