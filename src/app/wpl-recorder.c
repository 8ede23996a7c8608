#include "app/wpl-recorder.h"

#include <glib/gi18n.h>

#include "app/wpl-command-output.h"
#include "app/wpl-record-settings.h"
#include "app/wpl-report.h"
#include "capture/wpl-capture.h"
#include "io/wpl-path.h"
#include "model/wpl-text.h"
#include "model/wpl-time.h"

#define CLOCK_MILLISECONDS 200

struct _WplRecorder
{
  AdwBin parent_instance;

  GtkStack *stack;
  AdwSplitButton *button;
  GtkEditable *command;
  GtkEditable *warmup;
  GtkEditable *window;
  GtkLabel *problem;
  GtkLabel *status;

  char *workspace;

  /* While a capture runs. */
  WplCapture *capture;
  GCancellable *stop;
  gint64 phase_start;
  guint clock;
};

G_DEFINE_FINAL_TYPE (WplRecorder, wpl_recorder, ADW_TYPE_BIN)

static guint changed_signal;
static guint recorded_signal;

void
wpl_recorder_set_workspace (WplRecorder *self, const char *workspace)
{
  g_auto (WplRecordSettings) settings = { NULL };

  g_return_if_fail (WPL_IS_RECORDER (self) && self->workspace == NULL);

  self->workspace = g_strdup (workspace);
  wpl_record_settings_load (&settings, workspace);
  gtk_editable_set_text (self->command, settings.command);
  gtk_editable_set_text (self->warmup, settings.warmup);
  gtk_editable_set_text (self->window, settings.window);
}

static void
suggest_command (WplRecorder *self, const char *script)
{
  const char *relative = wpl_path_inside (script, self->workspace);
  g_autofree char *own_python = wpl_path_find_file (self->workspace, ".venv/bin/python", "");
  g_autofree char *line = wpl_text_join_command (
      (const char *[]){ own_python != NULL ? ".venv/bin/python" : "python3",
                        relative != NULL && *relative != '-' ? relative : script, NULL });

  if (g_str_has_suffix (script, ".py") && g_utf8_validate (line, -1, NULL))
    gtk_editable_set_text (self->command, line);
}

static gboolean
is_blank (GtkEditable *entry)
{
  const char *text = gtk_editable_get_text (entry);

  return text[strspn (text, " \t")] == '\0';
}

void
wpl_recorder_show_settings (WplRecorder *self, const char *script)
{
  if (is_blank (self->command) && script != NULL)
    suggest_command (self, script);
  adw_split_button_popup (self->button);
  gtk_widget_grab_focus (GTK_WIDGET (self->command));
}

static gboolean
read_duration (GtkEditable *entry, gint64 *duration, GError **error)
{
  return is_blank (entry) || wpl_duration_parse (gtk_editable_get_text (entry), duration, error);
}

static WplCaptureOptions *
read_options (WplRecorder *self, GtkEditable **culprit, GError **error)
{
  g_autoptr (WplCaptureOptions) options = wpl_capture_options_new ();

  options->workspace = g_strdup (self->workspace);
  options->directory = g_strdup (self->workspace);
  if (!wpl_capture_options_parse_command (options, gtk_editable_get_text (self->command), error))
    *culprit = self->command;
  else if (!read_duration (self->warmup, &options->warmup, error))
    *culprit = self->warmup;
  else if (!read_duration (self->window, &options->window, error))
    *culprit = self->window;
  else
    return g_steal_pointer (&options);
  return NULL;
}

gboolean
wpl_recorder_check_settings (WplRecorder *self, const char *script)
{
  g_autoptr (GError) error = NULL;
  GtkEditable *culprit = NULL;
  g_autoptr (WplCaptureOptions) options = read_options (self, &culprit, &error);
  gboolean is_first_use = is_blank (self->command);

  if (options != NULL)
    {
      adw_split_button_popdown (self->button);
      return TRUE;
    }

  wpl_recorder_show_settings (self, script);
  gtk_widget_grab_focus (GTK_WIDGET (culprit));
  gtk_label_set_text (self->problem, error->message);
  gtk_widget_set_visible (GTK_WIDGET (self->problem), !is_first_use || is_blank (self->command));
  return FALSE;
}

static void
hide_problem (WplRecorder *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->problem), FALSE);
}

static gboolean
show_status (gpointer user_data)
{
  WplRecorder *self = user_data;
  WplCapturePhase phase = wpl_capture_get_phase (self->capture);
  int seconds = (int) ((g_get_monotonic_time () - self->phase_start) / G_USEC_PER_SEC);
  g_autofree char *text = g_strdup_printf (
      "%s %d:%02d", phase == WPL_CAPTURE_WARMING_UP ? _ ("Warming up") : _ ("Recording"),
      seconds / 60, seconds % 60);

  gtk_label_set_text (self->status, phase <= WPL_CAPTURE_RECORDING ? text : _ ("Stopping…"));
  return G_SOURCE_CONTINUE;
}

static void
on_phase_changed (WplRecorder *self)
{
  self->phase_start = g_get_monotonic_time ();
  show_status (self);
}

static void
report_failed_command (WplRecorder *self, WplCapture *capture)
{
  g_autofree char *output = wpl_command_output_read_tail (wpl_capture_get_path (capture));
  g_autofree char *message = g_strdup_printf (_ ("The command failed with status %d"),
                                              wpl_capture_get_exit_status (capture));

  wpl_report_failure (self, message, output);
}

static void
on_finished (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WplRecorder) self = user_data;
  g_autoptr (WplCapture) capture = g_steal_pointer (&self->capture);
  g_autoptr (GError) error = NULL;
  gboolean is_recorded = wpl_capture_run_finish (capture, result, &error);

  g_clear_handle_id (&self->clock, g_source_remove);
  g_clear_object (&self->stop);
  gtk_stack_set_visible_child_name (self->stack, "ready");

  if (is_recorded)
    g_signal_emit (self, recorded_signal, 0, wpl_capture_get_path (capture));
  if (!is_recorded)
    wpl_report_error (self, error);
  else if (wpl_capture_get_exit_status (capture) != 0)
    report_failed_command (self, capture);
  g_signal_emit (self, changed_signal, 0);
}

static void
remember_settings (WplRecorder *self)
{
  WplRecordSettings settings = { (char *) gtk_editable_get_text (self->command),
                                 (char *) gtk_editable_get_text (self->warmup),
                                 (char *) gtk_editable_get_text (self->window) };
  g_autoptr (GError) error = NULL;

  if (!wpl_record_settings_save (&settings, self->workspace, &error))
    wpl_report_error (self, error);
}

void
wpl_recorder_start (WplRecorder *self)
{
  GtkEditable *culprit;
  WplCaptureOptions *options = self->capture == NULL ? read_options (self, &culprit, NULL) : NULL;

  if (options == NULL)
    return;

  remember_settings (self);
  self->capture = wpl_capture_new (options);
  self->stop = g_cancellable_new ();
  self->clock = g_timeout_add (CLOCK_MILLISECONDS, show_status, self);
  g_signal_connect_object (self->capture, "phase-changed", G_CALLBACK (on_phase_changed), self,
                           G_CONNECT_SWAPPED);
  gtk_stack_set_visible_child_name (self->stack, "running");
  g_signal_emit (self, changed_signal, 0);
  wpl_capture_run_async (self->capture, self->stop, on_finished, g_object_ref (self));
}

void
wpl_recorder_stop (WplRecorder *self)
{
  g_cancellable_cancel (self->stop);
}

gboolean
wpl_recorder_is_running (WplRecorder *self)
{
  return self->capture != NULL;
}

static void
on_entry_activated (WplRecorder *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.record", NULL);
}

static void
wpl_recorder_finalize (GObject *object)
{
  g_free (WPL_RECORDER (object)->workspace);

  G_OBJECT_CLASS (wpl_recorder_parent_class)->finalize (object);
}

static void
wpl_recorder_class_init (WplRecorderClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wpl_recorder_finalize;

  changed_signal = g_signal_new ("changed", WPL_TYPE_RECORDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  recorded_signal = g_signal_new ("recorded", WPL_TYPE_RECORDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 1, G_TYPE_STRING);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/warpline/Warpline/ui/wpl-recorder.ui");
  gtk_widget_class_bind_template_child (widget_class, WplRecorder, stack);
  gtk_widget_class_bind_template_child (widget_class, WplRecorder, button);
  gtk_widget_class_bind_template_child (widget_class, WplRecorder, command);
  gtk_widget_class_bind_template_child (widget_class, WplRecorder, warmup);
  gtk_widget_class_bind_template_child (widget_class, WplRecorder, window);
  gtk_widget_class_bind_template_child (widget_class, WplRecorder, problem);
  gtk_widget_class_bind_template_child (widget_class, WplRecorder, status);
  gtk_widget_class_bind_template_callback (widget_class, hide_problem);
  gtk_widget_class_bind_template_callback (widget_class, on_entry_activated);
}

static void
wpl_recorder_init (WplRecorder *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
