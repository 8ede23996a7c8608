#include "io/json/wpl-json-owners.h"

#include "model/wpl-text.h"

static char *
spell (const char *id)
{
  GString *text;
  gint64 number;

  if (g_ascii_string_to_signed (id, 10, -WPL_ARG_INTEGER_MAX, WPL_ARG_INTEGER_MAX, &number, NULL))
    return g_strdup_printf ("%" G_GINT64_FORMAT, number);
  text = g_string_new (NULL);
  wpl_text_append_json (text, id);
  return g_string_free (text, FALSE);
}

/* Numbers that no process or track of the trace has. */
typedef struct
{
  WplTrace *trace;
  GHashTable *used; /* filled on first need */
  guint next;
} Spares;

static char *
take_spare (Spares *spares)
{
  char text[16];

  if (g_hash_table_size (spares->used) == 0)
    {
      guint n_tracks;
      const WplTrack *tracks = wpl_trace_get_tracks (spares->trace, &n_tracks);
      const WplProcess *processes = wpl_trace_get_processes (spares->trace, NULL);

      for (guint i = 0; i < n_tracks; i++)
        {
          g_hash_table_add (spares->used, (gpointer) tracks[i].tid);
          g_hash_table_add (spares->used, (gpointer) processes[tracks[i].process].pid);
        }
    }

  do
    g_snprintf (text, sizeof text, "%u", spares->next++);
  while (g_hash_table_contains (spares->used, text));
  return g_strdup (text);
}

/* Both lie above any id that Linux gives out. */
#define FIRST_SPARE_PID 10000000
#define FIRST_SPARE_TID 20000000

GStrv
wpl_json_owners_spell_pids (WplTrace *trace)
{
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) used = g_hash_table_new (g_str_hash, g_str_equal);
  Spares spares = { trace, used, FIRST_SPARE_PID };
  guint count;
  const WplProcess *processes = wpl_trace_get_processes (trace, &count);
  GStrv pids = g_new0 (char *, count + 1);

  /* GPUs choose first, since "deviceProperties" refers to them by pid. */
  for (int for_gpus = TRUE; for_gpus >= FALSE; for_gpus--)
    for (guint i = 0; i < count; i++)
      if ((processes[i].kind == WPL_PROCESS_GPU) == for_gpus)
        pids[i] = g_hash_table_add (taken, (gpointer) processes[i].pid) ? spell (processes[i].pid)
                                                                        : take_spare (&spares);
  return pids;
}

GStrv
wpl_json_owners_spell_tids (WplTrace *trace, GStrv pids)
{
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) used = g_hash_table_new (g_str_hash, g_str_equal);
  Spares spares = { trace, used, FIRST_SPARE_TID };
  guint count;
  const WplTrack *tracks = wpl_trace_get_tracks (trace, &count);
  GStrv tids = g_new0 (char *, count + 1);

  for (guint i = 0; i < count; i++)
    {
      const WplProcess *process = &wpl_trace_get_processes (trace, NULL)[tracks[i].process];
      gboolean has_tid = tracks[i].kind == WPL_TRACK_THREAD || tracks[i].kind == WPL_TRACK_STREAM;

      if (i == process->first_track)
        g_hash_table_remove_all (taken);

      if (has_tid && !g_hash_table_add (taken, (gpointer) tracks[i].tid))
        tids[i] = take_spare (&spares);
      /* The main thread is known by having its process's number, so it follows a new one. */
      else if (!has_tid || g_str_equal (tracks[i].tid, process->pid))
        tids[i] = g_strdup (pids[tracks[i].process]);
      else
        tids[i] = spell (tracks[i].tid);
    }
  return tids;
}
