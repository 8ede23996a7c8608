/* The engine as the Record button uses it: a typed line, no terminal, and a Stop button. */

#include <glib/gstdio.h>

#include "capture/wpl-capture.h"
#include "model/wpl-error.h"
#include "model/wpl-time.h"

typedef struct
{
  char *folder;
  WplCaptureOptions *options;
  WplCapture *capture;
  GCancellable *stop;
  GString *phases;
} Fixture;

static void
set_up (Fixture *self, gconstpointer unused)
{
  self->folder = g_build_filename (g_get_user_cache_dir (), "workspace", NULL);
  g_assert_no_errno (g_mkdir_with_parents (self->folder, 0700));
  self->options = wpl_capture_options_new ();
  self->options->workspace = g_strdup (self->folder);
  self->options->directory = g_strdup (self->folder);
  self->stop = g_cancellable_new ();
  self->phases = g_string_new (NULL);
}

static void
tear_down (Fixture *self, gconstpointer unused)
{
  g_free (self->folder);
  g_object_unref (self->capture);
  g_object_unref (self->stop);
  g_string_free (self->phases, TRUE);
}

static void
note_phase (WplCapture *capture, GString *phases)
{
  static const char *const names[] = { "ready",    "warming",  "recording", "running-on",
                                       "flushing", "stopping", "finished" };

  g_string_append_printf (phases, "%s ", names[wpl_capture_get_phase (capture)]);
}

static void
keep_result (GObject *capture, GAsyncResult *result, gpointer place)
{
  *(GAsyncResult **) place = g_object_ref (result);
}

/* Presses Stop on reaching @stop_phase. */
static gboolean
record (Fixture *self, const char *line, WplCapturePhase stop_phase, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;

  g_assert_true (wpl_capture_options_parse_command (self->options, line, NULL));
  self->capture = wpl_capture_new (self->options);
  g_signal_connect (self->capture, "phase-changed", G_CALLBACK (note_phase), self->phases);
  wpl_capture_run_async (self->capture, self->stop, keep_result, &result);
  while (result == NULL)
    {
      if (wpl_capture_get_phase (self->capture) == stop_phase)
        g_cancellable_cancel (self->stop);
      g_main_context_iteration (NULL, TRUE);
    }
  return wpl_capture_run_finish (self->capture, result, error);
}

static void
test_output (Fixture *self, gconstpointer unused)
{
  g_autofree char *path = NULL;
  g_autofree char *output = NULL;

  g_assert_true (record (self, "cat; basename \"$(pwd -P)\"; echo error >&2; exit 3",
                         WPL_CAPTURE_FINISHED, NULL));
  path = g_build_filename (wpl_capture_get_path (self->capture), "output.log", NULL);
  g_assert_true (g_file_get_contents (path, &output, NULL, NULL));
  g_assert_cmpstr (output, ==, "workspace\nerror\n");
  g_assert_cmpint (wpl_capture_get_exit_status (self->capture), ==, 3);
  g_assert_cmpstr (self->phases->str, ==, "recording finished ");
}

static void
test_stop_in_warmup (Fixture *self, gconstpointer unused)
{
  self->options->warmup = WPL_HOUR;
  g_assert_true (record (self, "sleep 100", WPL_CAPTURE_WARMING_UP, NULL));
  g_assert_cmpstr (self->phases->str, ==, "warming flushing stopping finished ");
  g_assert_cmpint (wpl_capture_get_exit_status (self->capture), ==, 0);
}

static void
test_stop_after_window (Fixture *self, gconstpointer unused)
{
  self->options->window = WPL_MILLISECOND;
  self->options->continue_after_window = TRUE;
  g_assert_true (record (self, "sleep 100", WPL_CAPTURE_RUNNING_ON, NULL));
  g_assert_true (g_str_has_suffix (self->phases->str, "running-on flushing stopping finished "));
}

static void
test_not_found (Fixture *self, gconstpointer unused)
{
  g_autoptr (GError) error = NULL;

  self->options->output = g_build_filename (self->folder, "out", NULL);
  g_assert_false (record (self, "no-such-program --flag", WPL_CAPTURE_FINISHED, &error));
  g_assert_error (error, WPL_ERROR, WPL_ERROR_COMMAND_NOT_FOUND);
  g_assert_null (wpl_capture_get_path (self->capture));
  g_assert_false (g_file_test (self->options->output, G_FILE_TEST_EXISTS));
}

static void
test_parse_command (void)
{
  static const struct
  {
    const char *line;
    const char *words; /* NULL if the line is refused */
    const char *name;
  } cases[] = {
    { "python3 'my train.py' --fast", "python3,my train.py,--fast", "my train" },
    { "python3 -m pkg.train", "python3,-m,pkg.train", "pkg.train" },
    { "./build/bench 3", "./build/bench,3", "bench" },
    { "N=1 python3 a.py", "/bin/bash,-c,N=1 python3 a.py", "a" },
    { "make && ./bench", "/bin/bash,-c,make && ./bench", "make" },
    { "  ", NULL },
    { "python3 'a.py", NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WplCaptureOptions) options = wpl_capture_options_new ();
      g_autoptr (GError) error = NULL;
      gboolean is_read = wpl_capture_options_parse_command (options, cases[i].line, &error);
      g_autofree char *words = is_read ? g_strjoinv (",", options->command) : NULL;
      g_autofree char *name = is_read ? wpl_capture_options_dup_name (options) : NULL;

      g_assert_cmpstr (words, ==, cases[i].words);
      g_assert_cmpstr (name, ==, cases[i].name);
      g_assert_true (is_read || g_error_matches (error, WPL_ERROR, WPL_ERROR_BAD_OPTION));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add ("/engine/output", Fixture, NULL, set_up, test_output, tear_down);
  g_test_add ("/engine/stop-in-warmup", Fixture, NULL, set_up, test_stop_in_warmup, tear_down);
  g_test_add ("/engine/stop-after-window", Fixture, NULL, set_up, test_stop_after_window,
              tear_down);
  g_test_add ("/engine/not-found", Fixture, NULL, set_up, test_not_found, tear_down);
  g_test_add_func ("/engine/parse-command", test_parse_command);
  return g_test_run ();
}
