#include "config.h"

#include "cli/wpl-cli.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n.h>

#include "capture/wpl-capture.h"
#include "io/wpl-load.h"
#include "model/wpl-error.h"

#define EXIT_NOT_EXECUTABLE 126
#define EXIT_NOT_FOUND 127

static int stop_pipe[2];

/* The terminal sends Ctrl+C to the command too, which may want to save a checkpoint and end by
 * itself. So the first one is left to it; any other signal, or a second Ctrl+C, stops it. */
static void
on_signal (int number, siginfo_t *info, void *context)
{
  static volatile sig_atomic_t was_interrupted;
  int saved_errno = errno;

  if (number == SIGINT && info->si_code == SI_KERNEL && !was_interrupted)
    was_interrupted = TRUE;
  else if (write (stop_pipe[1], "", 1) < 0)
    errno = saved_errno;
}

static gboolean
on_stop_requested (int fd, GIOCondition condition, gpointer stop)
{
  g_cancellable_cancel (stop);
  return G_SOURCE_REMOVE;
}

static gboolean
stop_on_signals (GCancellable *stop, GError **error)
{
  static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
  struct sigaction action = { .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART };
  struct sigaction previous;

  if (!g_unix_open_pipe (stop_pipe, FD_CLOEXEC, error) ||
      !g_unix_set_fd_nonblocking (stop_pipe[1], TRUE, error))
    return FALSE;
  g_unix_fd_add (stop_pipe[0], G_IO_IN, on_stop_requested, stop);

  /* What nohup or a shell has set to be ignored stays so, for the command too. */
  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (sigaction (numbers[i], NULL, &previous) == 0 && previous.sa_handler != SIG_IGN)
      sigaction (numbers[i], &action, NULL);
  return TRUE;
}

static void
on_phase_changed (WplCapture *capture)
{
  static const char *const messages[] = {
    [WPL_CAPTURE_WARMING_UP] = N_ ("Warming up"),
    [WPL_CAPTURE_RECORDING] = N_ ("Recording"),
    [WPL_CAPTURE_RUNNING_ON] = N_ ("The window is over; the command runs on"),
    [WPL_CAPTURE_STOPPING] = N_ ("Stopping the command"),
    [WPL_CAPTURE_FINISHED] = NULL,
  };
  const char *message = messages[wpl_capture_get_phase (capture)];

  if (message != NULL)
    wpl_cli_inform ("%s", _ (message));
}

static void
on_finished (GObject *capture, GAsyncResult *result, gpointer user_data)
{
  *(GAsyncResult **) user_data = g_object_ref (result);
}

static void
report (const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WplTrace) trace = wpl_load (path, NULL, NULL, &error);
  const WplWarnings *warnings;
  const WplEntry *notes;
  guint count;

  if (trace == NULL)
    {
      wpl_cli_fail (error);
      return;
    }

  notes = wpl_trace_get_notes (trace, &count);
  for (guint i = 0; i < count; i++)
    wpl_cli_inform ("%s", notes[i].text);

  warnings = wpl_trace_get_warnings (trace);
  for (WplWarningCause cause = 0; cause < WPL_N_WARNINGS; cause++)
    {
      g_autofree char *message = wpl_warnings_describe (warnings, cause);

      if (warnings->of[cause].count != 0)
        wpl_cli_inform ("%s", message);
    }

  count = wpl_trace_get_slices (trace)->count;
  wpl_cli_inform (ngettext ("Recorded %'u slice in %s", "Recorded %'u slices in %s", count), count,
                  path);
}

static int
record (WplCaptureOptions *options)
{
  g_autoptr (WplCapture) capture = wpl_capture_new (options);
  g_autoptr (GCancellable) stop = g_cancellable_new ();
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) error = NULL;

  if (!stop_on_signals (stop, &error))
    return wpl_cli_fail (error);

  g_signal_connect (capture, "phase-changed", G_CALLBACK (on_phase_changed), NULL);
  wpl_capture_run_async (capture, stop, on_finished, &result);
  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);

  if (!wpl_capture_run_finish (capture, result, &error))
    {
      int status = wpl_cli_fail (error);

      if (g_error_matches (error, WPL_ERROR, WPL_ERROR_COMMAND_NOT_FOUND))
        return EXIT_NOT_FOUND;
      return g_error_matches (error, WPL_ERROR, WPL_ERROR_COMMAND_NOT_EXECUTABLE)
                 ? EXIT_NOT_EXECUTABLE
                 : status;
    }

  if (!wpl_cli_is_quiet ())
    report (wpl_capture_get_path (capture));
  return wpl_capture_get_exit_status (capture);
}

static gboolean
parse_duration (const char *option, const char *value, gpointer data, GError **error)
{
  WplCaptureOptions *options = data;
  gint64 *duration = g_str_equal (option, "--warmup")   ? &options->warmup
                     : g_str_equal (option, "--window") ? &options->window
                                                        : &options->window_timeout;

  if (wpl_duration_parse (value, duration, error))
    return TRUE;
  g_prefix_error (error, "%s: ", option);
  return FALSE;
}

static gboolean
parse_after_window (const char *option, const char *value, gpointer data, GError **error)
{
  WplCaptureOptions *options = data;

  options->continue_after_window = g_str_equal (value, "continue");
  if (options->continue_after_window || g_str_equal (value, "stop"))
    return TRUE;
  g_set_error (error, WPL_ERROR, WPL_ERROR_BAD_OPTION,
               _ ("--after-window is “stop” or “continue”, not “%s”"), value);
  return FALSE;
}

int
wpl_command_trace (GStrv words)
{
  g_autoptr (WplCaptureOptions) options = wpl_capture_options_new ();
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
      N_ ("A new or empty folder for the recording"), N_ ("DIR") },
    { "name", 'n', 0, G_OPTION_ARG_FILENAME, &options->name, N_ ("The recording’s name"),
      N_ ("NAME") },
    { "warmup", 0, 0, G_OPTION_ARG_CALLBACK, parse_duration,
      N_ ("Let the command run this long before recording"), N_ ("TIME") },
    { "window", 0, 0, G_OPTION_ARG_CALLBACK, parse_duration,
      N_ ("Record this long (default: until the command ends)"), N_ ("TIME") },
    { "window-timeout", 0, 0, G_OPTION_ARG_CALLBACK, parse_duration,
      N_ ("End the window at the latest this long after the launch"), N_ ("TIME") },
    { "after-window", 0, 0, G_OPTION_ARG_CALLBACK, parse_after_window,
      N_ ("Stop the command (the default), or let it continue"), "stop|continue" },
    { "workspace", 0, 0, G_OPTION_ARG_FILENAME, &options->workspace,
      N_ ("Whose regions to record (default: here)"), N_ ("DIR") },
    { "profile", 0, 0, G_OPTION_ARG_FILENAME, &options->profile,
      N_ ("The profile (default: .default)"), N_ ("NAME") },
    { "type", 0, 0, G_OPTION_ARG_FILENAME, &options->profile_type,
      N_ ("The profile’s type, such as Torch or NVTX (default: .default)"), N_ ("TYPE") },
    { NULL },
  };
  g_autoptr (GOptionContext) context = g_option_context_new (N_ ("-- COMMAND…"));

  g_option_context_set_summary (context, N_ ("Record a command’s regions, NVTX ranges and GPU "
                                             "work. TIME is like 500ms, 10s, 2m or 1h."));
  g_option_context_set_strict_posix (context, TRUE);
  g_option_context_set_main_group (context, g_option_group_new (NULL, NULL, NULL, options, NULL));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  options->command = wpl_cli_parse (context, words);
  if (options->command == NULL)
    return WPL_EXIT_USAGE;
  if (options->command[0] == NULL)
    return wpl_cli_fail_usage (
        _ ("Give the command to record, such as “warpline trace -- python3 train.py”"));
  if (options->window_timeout != 0 && options->window_timeout <= options->warmup)
    return wpl_cli_fail_usage (
        _ ("--window-timeout counts from the launch, so it must be longer than --warmup"));

  if (options->workspace == NULL)
    options->workspace = g_strdup (".");
  options->share_terminal = TRUE;
  return record (g_steal_pointer (&options));
}
