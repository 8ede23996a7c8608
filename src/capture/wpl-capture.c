#include "capture/wpl-capture.h"

#include <signal.h>

#include "capture/wpl-launch.h"
#include "capture/wpl-process-tree.h"
#include "capture/wpl-recording-folder.h"

#define TICK_MILLISECONDS 20
#define FLUSH_PATIENCE (3 * WPL_SECOND)
#define GRACE_PERIOD (5 * WPL_SECOND)

struct _WplCapture
{
  GObject parent_instance;

  WplCaptureOptions *options;
  WplRecordingFolder *folder;
  WplManifest *manifest; /* the folder's */
  GSubprocess *process;
  WplProcessTree *tree;

  GTask *task;
  GSource *ticker;
  WplCapturePhase phase;
  gint64 deadline; /* of flushing or stopping */
  gboolean has_exited;
};

G_DEFINE_FINAL_TYPE (WplCapture, wpl_capture, G_TYPE_OBJECT)

static guint phase_changed_signal;

static void
wpl_capture_finalize (GObject *object)
{
  WplCapture *self = WPL_CAPTURE (object);

  g_clear_pointer (&self->options, wpl_capture_options_free);
  g_clear_pointer (&self->folder, wpl_recording_folder_free);
  g_clear_pointer (&self->tree, wpl_process_tree_free);
  g_clear_object (&self->process);

  G_OBJECT_CLASS (wpl_capture_parent_class)->finalize (object);
}

static void
wpl_capture_class_init (WplCaptureClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = wpl_capture_finalize;

  phase_changed_signal = g_signal_new ("phase-changed", WPL_TYPE_CAPTURE, G_SIGNAL_RUN_LAST, 0,
                                       NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
wpl_capture_init (WplCapture *self)
{
}

WplCapture *
wpl_capture_new (WplCaptureOptions *options)
{
  WplCapture *self;

  g_return_val_if_fail (options->command != NULL && options->command[0] != NULL, NULL);

  self = g_object_new (WPL_TYPE_CAPTURE, NULL);
  self->options = options;
  return self;
}

/* The collectors' clock; g_get_monotonic_time() would drop its nanoseconds. */
static gint64
now (void)
{
  struct timespec time;

  clock_gettime (CLOCK_MONOTONIC, &time);
  return time.tv_sec * WPL_SECOND + time.tv_nsec;
}

static void
set_phase (WplCapture *self, WplCapturePhase phase)
{
  if (self->phase == phase)
    return;
  self->phase = phase;
  g_signal_emit (self, phase_changed_signal, 0);
}

static void
finish (WplCapture *self)
{
  g_autoptr (GTask) task = g_steal_pointer (&self->task);
  WplManifest *manifest = self->manifest;
  GError *error = NULL;

  g_source_destroy (self->ticker);
  g_clear_pointer (&self->ticker, g_source_unref);

  manifest->end_time = now ();
  manifest->window.end = MIN (manifest->window.end, manifest->end_time);
  if (g_subprocess_get_if_signaled (self->process))
    manifest->exit_status = 128 + g_subprocess_get_term_sig (self->process);
  else
    manifest->exit_status = g_subprocess_get_exit_status (self->process);

  wpl_recording_folder_close (self->folder, &error);
  set_phase (self, WPL_CAPTURE_FINISHED);
  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

static void
follow_window (WplCapture *self, gint64 time)
{
  WplRange *window = &self->manifest->window;
  gboolean is_cancelled = g_cancellable_is_cancelled (g_task_get_cancellable (self->task));

  if (is_cancelled && time < window->end)
    {
      window->end = time;
      /* If the manifest cannot be saved now, closing reports that. */
      wpl_recording_folder_publish (self->folder, NULL);
    }

  if (time < window->end)
    set_phase (self, time < window->start ? WPL_CAPTURE_WARMING_UP : WPL_CAPTURE_RECORDING);
  else if (self->options->continue_after_window && !is_cancelled)
    set_phase (self, WPL_CAPTURE_RUNNING_ON);
  else
    {
      self->deadline = time + FLUSH_PATIENCE;
      set_phase (self, WPL_CAPTURE_FLUSHING);
    }
}

static void
signal_tree (WplCapture *self, int signal_number, gint64 time)
{
  self->manifest->was_stopped = TRUE;
  self->deadline = time + GRACE_PERIOD;
  wpl_process_tree_signal (self->tree, signal_number);
  /* The tree cannot see the command where /proc is missing. */
  if (signal_number == SIGKILL)
    g_subprocess_force_exit (self->process);
}

static gboolean
advance (gpointer user_data)
{
  WplCapture *self = user_data;
  gint64 time = now ();

  if (self->has_exited &&
      (self->phase != WPL_CAPTURE_STOPPING || !wpl_process_tree_is_alive (self->tree)))
    finish (self);
  else if (self->phase < WPL_CAPTURE_FLUSHING)
    follow_window (self, time);
  else if (self->phase == WPL_CAPTURE_FLUSHING)
    {
      /* SIGTERM skips the exit handlers, so the window's tail has to be on disk first. */
      if (time >= self->deadline ||
          wpl_process_tree_is_flushed (self->tree, self->manifest->window.end))
        {
          signal_tree (self, SIGTERM, time);
          set_phase (self, WPL_CAPTURE_STOPPING);
        }
    }
  else if (time >= self->deadline)
    {
      signal_tree (self, SIGKILL, time);
      if (self->has_exited)
        finish (self);
    }
  return G_SOURCE_CONTINUE;
}

static void
on_exited (GObject *process, GAsyncResult *result, gpointer user_data)
{
  WplCapture *self = user_data;

  g_subprocess_wait_finish (G_SUBPROCESS (process), result, NULL);
  self->has_exited = TRUE;
  advance (self);
}

static void
plan_window (WplManifest *manifest, const WplCaptureOptions *options)
{
  manifest->launch_time = now ();
  manifest->window.start = manifest->launch_time + options->warmup;
  manifest->window.end =
      options->window != 0 ? manifest->window.start + options->window : WPL_TIME_MAX;
  if (options->window_timeout != 0)
    manifest->window.end =
        MIN (manifest->window.end, manifest->launch_time + options->window_timeout);
}

static gboolean
start (WplCapture *self, GError **error)
{
  g_autoptr (WplRecordingFolder) folder = wpl_recording_folder_create (self->options, error);
  const char *pid;

  if (folder == NULL)
    return FALSE;

  plan_window (wpl_recording_folder_get_manifest (folder), self->options);
  if (wpl_recording_folder_publish (folder, error))
    self->process = wpl_launch (self->options, wpl_recording_folder_get_path (folder), error);
  if (self->process == NULL)
    {
      wpl_recording_folder_discard (folder);
      return FALSE;
    }

  pid = g_subprocess_get_identifier (self->process);
  self->tree = wpl_process_tree_new (pid != NULL ? (GPid) g_ascii_strtoll (pid, NULL, 10) : 0,
                                     wpl_recording_folder_get_path (folder));
  self->manifest = wpl_recording_folder_get_manifest (folder);
  self->folder = g_steal_pointer (&folder);
  return TRUE;
}

void
wpl_capture_run_async (WplCapture *self,
                       GCancellable *cancellable,
                       GAsyncReadyCallback callback,
                       gpointer user_data)
{
  g_autoptr (GTask) task = NULL;
  GError *error = NULL;

  g_return_if_fail (WPL_IS_CAPTURE (self) && self->phase == WPL_CAPTURE_READY);

  task = g_task_new (self, cancellable, callback, user_data);
  g_task_set_source_tag (task, wpl_capture_run_async);
  g_task_set_check_cancellable (task, FALSE);
  if (!start (self, &error))
    {
      g_task_return_error (task, error);
      return;
    }

  /* The task keeps the capture alive, and ends only after both of these have. */
  self->task = g_steal_pointer (&task);
  self->ticker = g_timeout_source_new (TICK_MILLISECONDS);
  g_source_set_callback (self->ticker, advance, self, NULL);
  g_source_attach (self->ticker, g_task_get_context (self->task));
  g_subprocess_wait_async (self->process, NULL, on_exited, self);
  follow_window (self, now ());
}

gboolean
wpl_capture_run_finish (WplCapture *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}

WplCapturePhase
wpl_capture_get_phase (WplCapture *self)
{
  return self->phase;
}

const char *
wpl_capture_get_path (WplCapture *self)
{
  return self->folder != NULL ? wpl_recording_folder_get_path (self->folder) : NULL;
}

int
wpl_capture_get_exit_status (WplCapture *self)
{
  g_return_val_if_fail (self->phase == WPL_CAPTURE_FINISHED, 1);

  return self->manifest->was_stopped ? 0 : self->manifest->exit_status;
}
