#include "app/wpl-trace-pane.h"

#include <glib/gi18n.h>

#include "app/wpl-report.h"
#include "io/wpl-load.h"
#include "model/wpl-text.h"
#include "widgets/wpl-banner.h"
#include "widgets/wpl-remarks.h"
#include "widgets/wpl-timeline.h"

#define PROGRESS_MILLISECONDS 50
#define MAX_REMARKS 4

/* It outlives the pane's interest in it, since a cancelled thread may still write the progress. */
typedef struct
{
  WplTracePane *pane; /* NULL once abandoned */
  GCancellable *cancellable;
  WplProgress progress;
} Load;

struct _WplTracePane
{
  AdwBin parent_instance;

  GtkStack *stack;
  GtkLabel *loading_label;
  GtkProgressBar *progress_bar;
  WplBanner *remarks;
  WplTimeline *timeline;

  WplSelection *selection;
  Load *load;
  guint progress_timer;
};

G_DEFINE_FINAL_TYPE (WplTracePane, wpl_trace_pane, ADW_TYPE_BIN)

static guint changed_signal;
static guint slice_activated_signal;

static void
refresh (WplTracePane *self)
{
  gtk_stack_set_visible_child_name (self->stack, self->load != NULL ? "loading"
                                                 : wpl_selection_get_trace (self->selection) != NULL
                                                     ? "timeline"
                                                     : "empty");
  g_signal_emit (self, changed_signal, 0);
}

static void
abandon_load (WplTracePane *self)
{
  Load *load = g_steal_pointer (&self->load);

  g_clear_handle_id (&self->progress_timer, g_source_remove);
  if (load == NULL)
    return;
  load->pane = NULL;
  g_cancellable_cancel (load->cancellable);
}

static void
show_remarks (WplTracePane *self, WplTrace *trace)
{
  g_auto (GStrv) remarks = wpl_remarks_list (trace);
  guint n_remarks = g_strv_length (remarks);
  g_autoptr (GString) text = g_string_new (NULL);
  guint n_shown = n_remarks <= MAX_REMARKS ? n_remarks : MAX_REMARKS - 1;
  guint n_tracks;

  for (guint i = 0; i < n_shown; i++)
    g_string_append_printf (text, "%s\n", remarks[i]);
  if (n_shown < n_remarks)
    g_string_append_printf (text,
                            ngettext ("%u more is in the details pane.",
                                      "%u more are in the details pane.", n_remarks - n_shown),
                            n_remarks - n_shown);

  wpl_trace_get_tracks (trace, &n_tracks);
  gtk_widget_set_visible (GTK_WIDGET (self->timeline), n_tracks > 0);
  if (n_tracks == 0 && n_remarks == 0)
    g_string_append (text, _ ("This trace has no events."));

  if (text->len == 0)
    wpl_banner_hide (self->remarks);
  else
    wpl_banner_show (self->remarks,
                     wpl_warnings_is_empty (wpl_trace_get_warnings (trace)) ? WPL_BANNER_NOTE
                                                                            : WPL_BANNER_WARNING,
                     g_strchomp (text->str), NULL);
}

static gboolean
is_user_typing (WplTracePane *self)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (self)));

  return focus != NULL && gtk_widget_get_mapped (focus) &&
         (GTK_IS_TEXT_VIEW (focus) || GTK_IS_EDITABLE (focus));
}

static void
on_loaded (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autofree Load *load = user_data;
  WplTracePane *self = load->pane;
  g_autoptr (GError) error = NULL;
  g_autoptr (WplTrace) trace = wpl_load_finish (result, &error);

  if (self != NULL)
    abandon_load (self);
  g_object_unref (load->cancellable);
  if (self == NULL)
    return;

  if (trace != NULL)
    {
      wpl_selection_set_trace (self->selection, trace);
      show_remarks (self, trace);
    }
  refresh (self);
  if (trace == NULL)
    wpl_report_error (self, error);
  else if (!is_user_typing (self))
    gtk_widget_grab_focus (GTK_WIDGET (self->timeline));
}

static gboolean
show_progress (gpointer user_data)
{
  WplTracePane *self = user_data;
  double fraction = wpl_progress_get_fraction (&self->load->progress);

  if (fraction < 0)
    gtk_progress_bar_pulse (self->progress_bar);
  else
    gtk_progress_bar_set_fraction (self->progress_bar, fraction);
  return G_SOURCE_CONTINUE;
}

void
wpl_trace_pane_load (WplTracePane *self, const char *path)
{
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *shown = wpl_text_printable (name, 0);
  g_autofree char *text = g_strdup_printf (_ ("Opening “%s”"), shown);

  abandon_load (self);
  self->load = g_new0 (Load, 1);
  self->load->pane = self;
  self->load->cancellable = g_cancellable_new ();
  self->progress_timer = g_timeout_add (PROGRESS_MILLISECONDS, show_progress, self);
  gtk_label_set_text (self->loading_label, text);
  show_progress (self);
  wpl_load_async (path, &self->load->progress, self->load->cancellable, on_loaded, self->load);
  refresh (self);
}

gboolean
wpl_trace_pane_is_loading (WplTracePane *self)
{
  return self->load != NULL;
}

WplSelection *
wpl_trace_pane_get_selection (WplTracePane *self)
{
  return self->selection;
}

void
wpl_trace_pane_reveal_slice (WplTracePane *self)
{
  wpl_timeline_reveal_slice (self->timeline);
}

static void
on_cancel_clicked (WplTracePane *self)
{
  abandon_load (self);
  refresh (self);
}

static void
on_slice_activated (WplTracePane *self)
{
  g_signal_emit (self, slice_activated_signal, 0);
}

static void
wpl_trace_pane_dispose (GObject *object)
{
  WplTracePane *self = WPL_TRACE_PANE (object);

  abandon_load (self);
  g_clear_object (&self->selection);

  G_OBJECT_CLASS (wpl_trace_pane_parent_class)->dispose (object);
}

static void
wpl_trace_pane_class_init (WplTracePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = wpl_trace_pane_dispose;

  changed_signal = g_signal_new ("changed", WPL_TYPE_TRACE_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  slice_activated_signal = g_signal_new ("slice-activated", WPL_TYPE_TRACE_PANE, G_SIGNAL_RUN_LAST,
                                         0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  g_type_ensure (WPL_TYPE_BANNER);
  g_type_ensure (WPL_TYPE_TIMELINE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/warpline/Warpline/ui/wpl-trace-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WplTracePane, stack);
  gtk_widget_class_bind_template_child (widget_class, WplTracePane, loading_label);
  gtk_widget_class_bind_template_child (widget_class, WplTracePane, progress_bar);
  gtk_widget_class_bind_template_child (widget_class, WplTracePane, remarks);
  gtk_widget_class_bind_template_child (widget_class, WplTracePane, timeline);
  gtk_widget_class_bind_template_callback (widget_class, on_cancel_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_slice_activated);
}

static void
wpl_trace_pane_init (WplTracePane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->selection = wpl_selection_new ();
  wpl_timeline_set_selection (self->timeline, self->selection);
}
