#include "capture/wpl-launch.h"

#include <glib/gi18n.h>

#include "capture/wpl-installation.h"
#include "capture/wpl-recording-folder.h"
#include "io/recording/wpl-recording-format.h"
#include "model/wpl-error.h"
#include "model/wpl-text.h"

static gboolean
inject (GSubprocessLauncher *launcher, const char *recording, GError **error)
{
  g_autofree char *collector = wpl_installation_find (WPL_PART_COLLECTOR, error);
  g_autofree char *runtime =
      collector != NULL ? wpl_installation_find (WPL_PART_PYTHON_RUNTIME, error) : NULL;
  const char *own_path = g_getenv ("PYTHONPATH");
  g_autofree char *python_path = NULL;

  if (runtime == NULL)
    return FALSE;

  /* An empty entry would put the working folder on the path. */
  python_path =
      g_strjoin (":", runtime, own_path != NULL && *own_path != '\0' ? own_path : NULL, NULL);
  g_subprocess_launcher_setenv (launcher, "PYTHONPATH", python_path, TRUE);
  g_subprocess_launcher_setenv (launcher, "CUDA_INJECTION64_PATH", collector, TRUE);
  g_subprocess_launcher_setenv (launcher, "NVTX_INJECTION64_PATH", collector, TRUE);
  g_subprocess_launcher_setenv (launcher, "WARPLINE_COLLECTOR", collector, TRUE);
  g_subprocess_launcher_setenv (launcher, WPL_RECORDING_ENV, recording, TRUE);
  g_debug ("Injecting %s, with PYTHONPATH=%s", collector, python_path);
  return TRUE;
}

static gboolean
is_file_on_path (const char *program)
{
  g_auto (GStrv) folders = g_strsplit (g_getenv ("PATH") != NULL ? g_getenv ("PATH") : "", ":", -1);

  for (GStrv folder = folders; *folder != NULL; folder++)
    {
      g_autofree char *path = g_build_filename (*folder, program, NULL);

      if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
        return TRUE;
    }
  return FALSE;
}

static void
explain (const WplCaptureOptions *options, const GError *cause, GError **error)
{
  const char *program = options->command[0];
  g_autofree char *shown = wpl_text_printable (program, 200);
  g_autofree char *directory =
      g_canonicalize_filename (options->directory != NULL ? options->directory : ".", NULL);
  g_autofree char *local = g_canonicalize_filename (program, directory);
  gboolean is_local = g_file_test (local, G_FILE_TEST_IS_REGULAR);
  gboolean is_denied = g_error_matches (cause, G_SPAWN_ERROR, G_SPAWN_ERROR_ACCES);

  /* A search is also denied by any folder on PATH that the user may not enter. */
  if (is_denied && (strchr (program, '/') != NULL || is_file_on_path (program)))
    g_set_error (error, WPL_ERROR, WPL_ERROR_COMMAND_NOT_EXECUTABLE,
                 _ ("Cannot run “%s”: it is not executable"), shown);
  else if (!is_denied && !g_error_matches (cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
    g_set_error (error, WPL_ERROR, WPL_ERROR_COMMAND_NOT_EXECUTABLE, _ ("Cannot run “%s”: %s"),
                 shown, cause->message);
  else if (is_local && strchr (program, '/') != NULL)
    g_set_error (error, WPL_ERROR, WPL_ERROR_COMMAND_NOT_FOUND,
                 _ ("Cannot run “%s”: the interpreter that it names was not found"), shown);
  else if (is_local)
    g_set_error (error, WPL_ERROR, WPL_ERROR_COMMAND_NOT_FOUND,
                 _ ("Cannot run “%s”: command not found. For the file of that name, write “%s%s”"),
                 shown, g_str_has_suffix (program, ".py") ? "python3 " : "./", shown);
  else
    g_set_error (error, WPL_ERROR, WPL_ERROR_COMMAND_NOT_FOUND,
                 _ ("Cannot run “%s”: command not found"), shown);
}

/* Without a set-up function GLib may use posix_spawn(), and then gives every failure one code. */
static void
insist_on_fork (gpointer unused)
{
}

GSubprocess *
wpl_launch (const WplCaptureOptions *options, const char *recording, GError **error)
{
  /* Launchers such as mpirun and make pass their children descriptors besides the usual three. */
  GSubprocessFlags flags = options->share_terminal
                               ? G_SUBPROCESS_FLAGS_STDIN_INHERIT | G_SUBPROCESS_FLAGS_INHERIT_FDS
                               : G_SUBPROCESS_FLAGS_STDERR_MERGE;
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (flags);
  g_autofree char *output = g_build_filename (recording, WPL_RECORDING_OUTPUT, NULL);
  g_autoptr (GError) cause = NULL;
  GSubprocess *process;

  if (!inject (launcher, recording, error))
    return NULL;
  g_subprocess_launcher_set_child_setup (launcher, insist_on_fork, NULL, NULL);
  if (!options->share_terminal)
    g_subprocess_launcher_set_stdout_file_path (launcher, output);
  if (options->directory != NULL)
    {
      g_autofree char *directory = g_canonicalize_filename (options->directory, NULL);

      g_subprocess_launcher_set_cwd (launcher, directory);
      g_subprocess_launcher_setenv (launcher, "PWD", directory, TRUE);
    }

  process = g_subprocess_launcher_spawnv (launcher, (const char *const *) options->command, &cause);
  if (process == NULL)
    explain (options, cause, error);
  return process;
}
