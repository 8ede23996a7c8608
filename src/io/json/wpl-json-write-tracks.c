/* What a process holds, as events: its names, slices, instants and counters. */

#include "io/json/wpl-json-writer-private.h"

#include "io/json/wpl-json-event.h"
#include "model/wpl-text.h"

/* Series of one counter share an event, as they did in the source. Each event looks at them all. */
#define MAX_SERIES 64

static void
put_metadata (WplJsonWriter *self, guint track, const char *what, const char *key)
{
  wpl_json_writer_begin_event (self, 'M', NULL, what, track);
  wpl_json_put (self->out, ",\"ts\":0,\"args\":{\"");
  wpl_json_put (self->out, key);
  wpl_json_put (self->out, "\":");
}

static void
put_name (WplJsonWriter *self, guint track, const char *what, const char *key, const char *name)
{
  if (*name == '\0')
    return;
  put_metadata (self, track, what, key);
  wpl_text_append_json (self->out->text, name);
  wpl_json_put (self->out, "}}");
}

static void
put_sort_index (WplJsonWriter *self, guint track, const char *what, gint64 index)
{
  if (index == 0)
    return;
  put_metadata (self, track, what, "sort_index");
  wpl_json_put_integer (self->out, index);
  wpl_json_put (self->out, "}}");
}

/* On behalf of @track's process. */
static void
describe_process (WplJsonWriter *self, guint track)
{
  guint index = self->tracks[track].process;
  const WplProcess *process = &wpl_trace_get_processes (self->trace, NULL)[index];
  gboolean is_gpu = process->kind == WPL_PROCESS_GPU;
  g_autofree char *name = is_gpu && *process->name == '\0' && *self->pids[index] != '"'
                              ? g_strconcat ("GPU ", process->pid, NULL)
                              : g_strdup (process->name);

  put_name (self, track, "process_name", "name", name);
  if (is_gpu && (g_str_has_prefix (name, "GPU ") || g_str_has_prefix (name, "XPU ")))
    put_name (self, track, "process_labels", "labels", name);
  put_sort_index (self, track, "process_sort_index", process->sort_index);
}

/* The key of the event itself that an argument such as "@tts" stands for, or NULL. */
static const char *
find_event_key (WplJsonWriter *self, const WplArg *arg)
{
  const char *key = wpl_json_output_get_text (self->out, arg->key);
  WplJsonField field;

  if (G_LIKELY (key[0] != '@'))
    return NULL;
  /* "@ts" can only have been an argument. */
  field = wpl_json_field_from_key (key + 1, strlen (key + 1));
  return field == WPL_JSON_FIELD_EXTRA || field == WPL_JSON_FIELD_UNKNOWN ? key + 1 : NULL;
}

static void
put_event_keys (WplJsonWriter *self, const guint8 *args, gboolean is_shortened)
{
  WplArg arg;

  while (wpl_args_next (&args, &arg))
    {
      const char *key = find_event_key (self, &arg);

      /* Nothing says how much of a thread's CPU time fell inside the range. */
      if (key == NULL || (is_shortened && (g_str_equal (key, "tts") || g_str_equal (key, "tdur"))))
        continue;
      wpl_json_put (self->out, ",");
      wpl_json_put_string (self->out, key);
      wpl_json_put (self->out, ":");
      wpl_json_put_arg (self->out, &arg);
    }
}

static void
put_args (WplJsonWriter *self, const guint8 *args, const WplJsonLink *link, gboolean is_shortened)
{
  WplJsonOutput *out = self->out;
  gboolean has_event_keys = FALSE, is_first = TRUE;
  WplArg arg;

  /* Even when empty, since scripts index it without asking. */
  wpl_json_put (out, ",\"args\":{");
  for (const guint8 *rest = args; wpl_args_next (&rest, &arg);)
    {
      if (find_event_key (self, &arg) != NULL)
        {
          has_event_keys = TRUE;
          continue;
        }
      if (!is_first)
        wpl_json_put (out, ",");
      is_first = FALSE;
      wpl_json_put_string_id (out, arg.key);
      wpl_json_put (out, ":");
      wpl_json_put_arg (out, &arg);
    }
  if (link->needs_argument)
    {
      wpl_json_put (out, is_first ? "\"correlation\":" : ",\"correlation\":");
      wpl_json_put_arg (out, &link->id);
    }
  wpl_json_put (out, "}");

  if (has_event_keys)
    put_event_keys (self, args, is_shortened);
}

static char
choose_phase (const WplTrack *track, gboolean is_instant)
{
  if (track->kind != WPL_TRACK_ASYNC)
    return is_instant ? 'i' : 'X';
  /* A process's nameless track holds the instants that are about all of it. */
  return !is_instant ? 'b' : *track->tid == '\0' ? 'i' : 'n';
}

static void
begin_slice_event (WplJsonWriter *self, char phase, guint track, WplSliceId id, gint64 time)
{
  const WplLabel *label = wpl_slice_label (self->slices, id);

  wpl_json_writer_begin_event (self, phase, *label->category != '\0' ? label->category : NULL,
                               label->name, track);
  wpl_json_put (self->out, ",\"ts\":");
  wpl_json_put_time (self->out, time);
  if (phase == 'b' || phase == 'e' || phase == 'n')
    {
      /* An id for each slice, so that no end can be taken for another's. */
      self->n_async_events += phase != 'e';
      wpl_json_put (self->out, ",\"id\":");
      wpl_json_put_integer (self->out, self->n_async_events);
    }
}

static void
put_slice (WplJsonWriter *self, guint index, WplSliceId id)
{
  WplJsonOutput *out = self->out;
  const WplSlices *slices = self->slices;
  const WplTrack *track = &self->tracks[index];
  WplRange times = wpl_json_plan_get_times (self->plan, index, id);
  char phase = choose_phase (track, (slices->flags[id] & WPL_SLICE_INSTANT) != 0);
  gboolean lacks_start =
      (slices->flags[id] & WPL_SLICE_CLIPPED) != 0 || times.start > slices->start[id];
  gboolean lacks_end =
      (slices->flags[id] & WPL_SLICE_UNFINISHED) != 0 || times.end < wpl_slice_end (slices, id);
  WplJsonLink link;

  wpl_json_writer_find_link (self, index, id, &link);
  begin_slice_event (self, phase, index, id, times.start);
  if (phase == 'X')
    {
      wpl_json_put (out, ",\"dur\":");
      wpl_json_put_time (out, times.end - times.start);
    }
  else if (phase == 'i' && track->kind != WPL_TRACK_ASYNC)
    wpl_json_put (out, ",\"s\":\"t\"");
  else if (phase == 'i')
    wpl_json_put (out, g_str_equal (self->pids[track->process], "\"\"") ? ",\"s\":\"g\""
                                                                        : ",\"s\":\"p\"");

  if (lacks_start || lacks_end)
    wpl_json_put (out, !lacks_end     ? ",\"cut\":\"start\""
                       : !lacks_start ? ",\"cut\":\"end\""
                                      : ",\"cut\":\"both\"");
  put_args (self, wpl_trace_get_args (self->trace, id), &link,
            times.end - times.start != slices->duration[id]);
  wpl_json_put (out, "}");

  if (phase == 'b')
    {
      begin_slice_event (self, 'e', index, id, times.end);
      wpl_json_put (out, "}");
    }
  wpl_json_writer_put_link (self, &link);
}

static void
put_slices (WplJsonWriter *self, guint index, gint64 sort_index)
{
  const WplTrack *track = &self->tracks[index];
  guint32 count;
  const WplSliceId *ids = wpl_json_plan_get_slices (self->plan, index, &count);

  if (count > 0 && track->kind != WPL_TRACK_ASYNC)
    {
      put_name (self, index, "thread_name", "name", track->name);
      put_sort_index (self, index, "thread_sort_index", sort_index);
    }
  for (guint32 i = 0; i < count && self->out->error == NULL; i++)
    put_slice (self, index, ids[i]);
}

typedef struct
{
  const WplSample *next;
  const WplSample *end;
} Series;

/* A value holds until the next, so a crop also gets the one that was in force when it began. */
static Series
find_samples (WplJsonWriter *self, guint index)
{
  const WplTrack *track = &self->tracks[index];
  const WplRange *range = self->range;
  Series series = { NULL, NULL };

  if (track->n_samples == 0 ||
      (range != NULL &&
       (range->start >= range->end || range->start > wpl_trace_get_extent (self->trace).end)))
    return series;

  series.next = wpl_trace_get_samples (self->trace, NULL) + track->first_sample;
  series.end = series.next + track->n_samples;
  while (range != NULL && series.end > series.next && series.end[-1].time >= range->end)
    series.end--;
  while (range != NULL && series.end - series.next > 1 && series.next[0].time < range->start &&
         series.next[1].time <= range->start)
    series.next++;
  return series;
}

static gint64
next_time (WplJsonWriter *self, const Series *series)
{
  if (series->next == series->end)
    return G_MAXINT64;
  return self->range != NULL ? MAX (series->next->time, self->range->start) : series->next->time;
}

/* Writes the series of one counter, from the track @first on, and returns how many they were. */
static guint
put_counter (WplJsonWriter *self, guint first, guint limit)
{
  WplJsonOutput *out = self->out;
  const WplTrack *tracks = self->tracks + first;
  Series series[MAX_SERIES];
  guint count = 0;

  for (; count < MIN (limit - first, MAX_SERIES) && g_str_equal (tracks[count].tid, tracks->tid);
       count++)
    series[count] = find_samples (self, first + count);

  while (out->error == NULL)
    {
      const char *separator = ",\"args\":{";
      gint64 time = G_MAXINT64;

      for (guint i = 0; i < count; i++)
        time = MIN (time, next_time (self, &series[i]));
      if (time == G_MAXINT64)
        break;

      wpl_json_writer_begin_event (self, 'C', NULL, tracks->tid, first);
      wpl_json_put (out, ",\"ts\":");
      wpl_json_put_time (out, time);
      for (guint i = 0; i < count; i++)
        if (next_time (self, &series[i]) == time)
          {
            wpl_json_put (out, separator);
            wpl_json_put_string (out, tracks[i].name);
            wpl_json_put (out, ":");
            wpl_json_put_double (out, series[i].next++->value);
            separator = ",";
          }
      wpl_json_put (out, "}}");
    }
  return count;
}

static gboolean
is_empty (WplJsonWriter *self, guint track)
{
  Series series = find_samples (self, track);
  guint32 n_slices;

  wpl_json_plan_get_slices (self->plan, track, &n_slices);
  return n_slices == 0 && series.next == series.end;
}

static gboolean
has_new_tid (WplJsonWriter *self, guint index)
{
  const WplTrack *track = &self->tracks[index];

  return (track->kind == WPL_TRACK_THREAD || track->kind == WPL_TRACK_STREAM) &&
         *self->tids[index] != '"' && !g_str_equal (self->tids[index], track->tid);
}

void
wpl_json_writer_put_process (WplJsonWriter *self, const WplProcess *process)
{
  guint end = process->first_track + process->n_tracks;
  guint track = process->first_track;
  gboolean needs_ranks = FALSE;

  /* Tracks sort by tid, so a new one would move its track. */
  for (guint i = track; i < end; i++)
    needs_ranks |= has_new_tid (self, i);

  while (track < end && is_empty (self, track))
    track++;
  if (track < end)
    describe_process (self, track);

  /* Counters come last among a process's tracks. */
  for (; track < end && self->tracks[track].kind != WPL_TRACK_COUNTER; track++)
    put_slices (self, track,
                needs_ranks ? track - process->first_track : self->tracks[track].sort_index);
  while (track < end)
    track += put_counter (self, track, end);
}
