#include "config.h"

#include "cli/wpl-cli.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

#include "io/json/wpl-json-writer.h"
#include "io/wpl-load.h"
#include "io/wpl-sink.h"

typedef struct
{
  WplTrace *trace;
  const WplRange *range;
  const char *path;
  GCancellable *cancellable;
  GError *error;
  int is_over;
} Job;

typedef struct
{
  int number;
  guint source;
  gboolean is_caught;
  Job *job;
} Trap;

static gpointer
run_job (gpointer data)
{
  Job *job = data;

  wpl_json_write (job->trace, job->range, job->path, job->cancellable, &job->error);
  g_atomic_int_set (&job->is_over, TRUE);
  g_main_context_wakeup (NULL);
  return NULL;
}

static gboolean
on_signal (gpointer data)
{
  Trap *trap = data;

  trap->is_caught = TRUE;
  g_cancellable_cancel (trap->job->cancellable);
  return G_SOURCE_CONTINUE;
}

/* A signal ends the program as usual, but only once the half-written file is gone. */
static void
run_job_deferring_signals (Job *job)
{
  Trap traps[] = { { SIGINT, .job = job }, { SIGTERM, .job = job }, { SIGHUP, .job = job } };
  GThread *thread;

  for (guint i = 0; i < G_N_ELEMENTS (traps); i++)
    {
      struct sigaction before;

      if (sigaction (traps[i].number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        traps[i].source = g_unix_signal_add (traps[i].number, on_signal, &traps[i]);
    }

  thread = g_thread_new ("wpl-write", run_job, job);
  while (!g_atomic_int_get (&job->is_over))
    g_main_context_iteration (NULL, TRUE);
  g_thread_join (thread);

  for (guint i = 0; i < G_N_ELEMENTS (traps); i++)
    {
      g_clear_handle_id (&traps[i].source, g_source_remove);
      if (traps[i].is_caught)
        raise (traps[i].number);
    }
}

static int
write_trace (WplTrace *trace, const WplRange *range, const char *path)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  Job job = { trace, range, path, cancellable };
  g_autoptr (GError) error = NULL;

  /* Makes a limit on the size of files an error like a full disk. */
  signal (SIGXFSZ, SIG_IGN);
  if (wpl_sink_is_direct (path))
    run_job (&job);
  else
    run_job_deferring_signals (&job);

  error = job.error;
  return error != NULL ? wpl_cli_fail (error) : WPL_EXIT_DONE;
}

/* The output is healthy, so this is the last chance to hear of the repairs. */
static void
report_repairs (WplTrace *trace)
{
  const WplWarnings *warnings = wpl_trace_get_warnings (trace);

  for (WplWarningCause cause = 0; cause < WPL_N_WARNINGS; cause++)
    if (warnings->of[cause].count != 0)
      {
        g_autofree char *message = wpl_warnings_describe (warnings, cause);

        wpl_cli_inform ("%s", message);
      }
}

static WplRange
place_range (WplTrace *trace, WplRange offsets)
{
  WplRange extent = wpl_trace_get_extent (trace);

  if (offsets.start > extent.end - extent.start)
    {
      g_autofree char *length = wpl_duration_format_exact (extent.end - extent.start);

      wpl_cli_inform (_ ("The range is empty: the trace lasts only %s"), length);
    }
  wpl_time_accumulate (&offsets.start, extent.start);
  wpl_time_accumulate (&offsets.end, extent.start);
  return offsets;
}

int
wpl_command_convert (GStrv words)
{
  g_autofree char *output = NULL;
  g_autofree char *start = NULL;
  g_autofree char *end = NULL;
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
      N_ ("The file to write; .gz and .zst compress, and “-” is standard output"), N_ ("FILE") },
    /* As file names, which GLib does not recode: it would refuse “µs” in the C locale. */
    { "start", 0, 0, G_OPTION_ARG_FILENAME, &start, N_ ("Leave out what comes before this time"),
      N_ ("TIME") },
    { "end", 0, 0, G_OPTION_ARG_FILENAME, &end, N_ ("Leave out what comes from this time on"),
      N_ ("TIME") },
    { NULL },
  };
  g_autoptr (GOptionContext) context = g_option_context_new (N_ ("TRACE -o FILE"));
  g_autoptr (WplTrace) trace = NULL;
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) rest = NULL;
  WplRange range = { 0, G_MAXINT64 };

  g_option_context_set_summary (
      context, N_ ("Write a trace or recording as Chrome JSON. “-” reads standard input.\n"
                   "Times count from the first event, in ns, us, ms, s, m or h: --start 1.25s"));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  rest = wpl_cli_parse (context, words);
  if (rest == NULL)
    return WPL_EXIT_USAGE;
  if (g_strv_length (rest) != 1)
    return wpl_cli_fail_usage (_ ("Name one trace"));
  if (output == NULL || *output == '\0')
    return wpl_cli_fail_usage (_ ("Name the file to write with -o"));
  if ((start != NULL && !wpl_time_parse (start, &range.start, &error)) ||
      (end != NULL && !wpl_time_parse (end, &range.end, &error)))
    return wpl_cli_fail (error);
  if (range.end <= range.start)
    return wpl_cli_fail_usage (_ ("The range must end after it starts"));

  trace = wpl_load (rest[0], NULL, NULL, &error);
  if (trace == NULL)
    return wpl_cli_fail (error);

  report_repairs (trace);
  range = place_range (trace, range);
  return write_trace (trace, start != NULL || end != NULL ? &range : NULL, output);
}
