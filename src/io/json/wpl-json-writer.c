/* The document: its top-level keys, and the frame of each event. */

#include "io/json/wpl-json-writer.h"

#include <glib/gi18n.h>

#include "io/json/wpl-json-event.h"
#include "io/json/wpl-json-owners.h"
#include "io/json/wpl-json-writer-private.h"
#include "model/wpl-text.h"

void
wpl_json_writer_begin_event (
    WplJsonWriter *self, char phase, const char *category, const char *name, guint track)
{
  WplJsonOutput *out = self->out;

  wpl_json_output_flush_if_full (out);
  if (self->has_events)
    wpl_json_put (out, ",");
  self->has_events = TRUE;

  wpl_json_put (out, "\n{\"ph\":\"");
  wpl_json_put_bytes (out, &phase, 1);
  wpl_json_put (out, "\"");
  if (category != NULL)
    {
      wpl_json_put (out, ",\"cat\":");
      wpl_json_put_string (out, category);
    }
  wpl_json_put (out, ",\"name\":");
  wpl_json_put_string (out, name);
  wpl_json_put (out, ",\"pid\":");
  wpl_json_put (out, self->pids[self->tracks[track].process]);
  wpl_json_put (out, ",\"tid\":");
  wpl_json_put (out, self->tids[track]);
}

/* A recording knows its GPUs' models, but has no top-level keys. */
static void
put_devices (WplJsonWriter *self)
{
  WplJsonOutput *out = self->out;
  guint count, n_devices = 0;
  const WplProcess *processes = wpl_trace_get_processes (self->trace, &count);

  for (guint i = 0; i < count; i++)
    {
      if (*processes[i].model == '\0')
        continue;
      wpl_json_put (out, n_devices++ == 0 ? "\"deviceProperties\": [{\"id\": " : ", {\"id\": ");
      wpl_json_put (out, self->pids[i]);
      wpl_json_put (out, ", \"name\": ");
      wpl_json_put_string (out, processes[i].model);
      wpl_json_put (out, "}");
    }
  if (n_devices > 0)
    wpl_json_put (out, "],\n");
}

/* Ahead of the events, a key such as "ph" would make the whole document look like one. */
static void
put_metadata (WplJsonWriter *self, GHashTable *latest, gboolean is_after_events)
{
  WplJsonOutput *out = self->out;
  guint count;
  const WplEntry *entries = wpl_trace_get_metadata (self->trace, &count);

  for (guint i = 0; i < count; i++)
    {
      const char *key = entries[i].key;
      gboolean is_event_key = wpl_json_field_from_key (key, strlen (key)) != WPL_JSON_FIELD_UNKNOWN;

      if (g_hash_table_lookup (latest, key) != &entries[i] || is_event_key != is_after_events)
        continue;
      wpl_json_output_flush_if_full (out);
      wpl_json_put (out, is_after_events ? ",\n" : "");
      wpl_json_put_string (out, key);
      wpl_json_put (out, ": ");
      wpl_json_put_value (out, entries[i].text);
      wpl_json_put (out, is_after_events ? "" : ",\n");
    }
}

static void
put_events (WplJsonWriter *self)
{
  guint count;
  const WplProcess *processes = wpl_trace_get_processes (self->trace, &count);

  wpl_json_writer_find_launches (self);
  for (guint i = 0; i < count && self->out->error == NULL; i++)
    wpl_json_writer_put_process (self, &processes[i]);
  wpl_json_writer_put_flows (self);

  /* Readers refuse a file without any event. */
  if (!self->has_events)
    wpl_json_put (self->out, "\n{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":0,\"tid\":0,"
                             "\"ts\":0,\"args\":{\"name\":\"\"}}");
}

static void
put_document (WplJsonWriter *self)
{
  WplJsonOutput *out = self->out;
  g_autoptr (GHashTable) latest = g_hash_table_new (g_str_hash, g_str_equal);
  guint count;
  const WplEntry *entries = wpl_trace_get_metadata (self->trace, &count);

  for (guint i = 0; i < count; i++)
    g_hash_table_insert (latest, (gpointer) entries[i].key, (gpointer) &entries[i]);
  g_hash_table_remove (latest, "traceEvents");

  wpl_json_put (out, "{\n");
  put_metadata (self, latest, FALSE);
  if (!g_hash_table_contains (latest, "deviceProperties"))
    put_devices (self);
  wpl_json_put (out, "\"traceEvents\": [");
  put_events (self);
  wpl_json_put (out, "\n]");
  put_metadata (self, latest, TRUE);
  wpl_json_put (out, "\n}\n");
}

static gboolean
write_to_sink (WplTrace *trace,
               const WplRange *range,
               WplSink *sink,
               GCancellable *cancellable,
               GError **error)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  g_autoptr (WplJsonPlan) plan = wpl_json_plan_new (trace, range, cancellable);
  g_auto (GStrv) pids = wpl_json_owners_spell_pids (trace);
  g_auto (GStrv) tids = wpl_json_owners_spell_tids (trace, pids);
  g_autofree guint8 *launches_work = g_new0 (guint8, slices->count / 8 + 1);
  g_autoptr (GHashTable) lent_ids = g_hash_table_new (NULL, NULL);
  WplJsonOutput out;
  WplJsonWriter self = {
    .trace = trace,
    .slices = slices,
    .tracks = wpl_trace_get_tracks (trace, NULL),
    .range = range,
    .plan = plan,
    .out = &out,
    .pids = pids,
    .tids = tids,
    .launches_work = launches_work,
    .lent_ids = lent_ids,
  };

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;

  wpl_json_output_init (&out, sink, wpl_trace_get_strings (trace), cancellable);
  put_document (&self);
  return wpl_json_output_finish (&out, error);
}

gboolean
wpl_json_write (WplTrace *trace,
                const WplRange *range,
                const char *path,
                GCancellable *cancellable,
                GError **error)
{
  g_autoptr (WplSink) sink = wpl_sink_open (path, error);
  g_autofree char *shown_path = NULL;

  if (sink != NULL && write_to_sink (trace, range, sink, cancellable, error) &&
      wpl_sink_commit (sink, cancellable, error))
    return TRUE;

  shown_path = wpl_text_printable (g_str_equal (path, "-") ? _ ("standard output") : path, 0);
  g_prefix_error (error, _ ("Cannot write “%s”: "), shown_path);
  return FALSE;
}
