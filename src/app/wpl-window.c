#include "app/wpl-window-private.h"

#include <glib/gi18n.h>

#include "app/wpl-example.h"
#include "app/wpl-report.h"
#include "app/wpl-saving.h"
#include "app/wpl-source-finder.h"
#include "io/wpl-load.h"
#include "model/wpl-text.h"

#define MAX_NAME_LENGTH 120
#define TITLE_SEPARATOR " — "

G_DEFINE_FINAL_TYPE (WplWindow, wpl_window, ADW_TYPE_APPLICATION_WINDOW)

static WplTrace *
get_trace (WplWindow *self)
{
  return wpl_selection_get_trace (wpl_trace_pane_get_selection (self->trace_pane));
}

static void
append_to_title (GString *title, const char *name)
{
  g_autofree char *printable = wpl_text_printable (name, MAX_NAME_LENGTH);

  g_string_append_printf (title, "%s%s", title->len > 0 ? TITLE_SEPARATOR : "", printable);
}

static void
update_title (WplWindow *self)
{
  WplPage *page = wpl_editor_get_page (self->editor);
  g_autoptr (GString) title = g_string_new (NULL);
  g_autofree char *folder = self->workspace != NULL
                                ? g_path_get_basename (wpl_workspace_get_path (self->workspace))
                                : NULL;
  g_autofree char *shown_folder =
      wpl_text_printable (folder != NULL ? folder : "", MAX_NAME_LENGTH);

  if (page != NULL)
    append_to_title (title, wpl_document_get_name (wpl_page_get_document (page)));
  if (page != NULL && wpl_document_is_modified (wpl_page_get_document (page)))
    g_string_append (title, " •");
  if (get_trace (self) != NULL)
    append_to_title (title, wpl_trace_get_name (get_trace (self)));

  adw_window_title_set_title (self->heading, title->len > 0   ? title->str
                                             : folder != NULL ? shown_folder
                                                              : "Warpline");
  adw_window_title_set_subtitle (self->heading, title->len > 0 ? shown_folder : "");

  if (folder != NULL)
    append_to_title (title, folder);
  append_to_title (title, "Warpline");
  gtk_window_set_title (GTK_WINDOW (self), title->str);
}

/* Shows the parts that have something to show. */
static void
refresh (WplWindow *self)
{
  gboolean has_source = self->workspace != NULL || wpl_editor_get_page (self->editor) != NULL;
  gboolean has_trace = get_trace (self) != NULL;
  gboolean wants_trace_pane = has_trace || wpl_trace_pane_is_loading (self->trace_pane);

  gtk_stack_set_visible_child_name (self->stack,
                                    has_source || wants_trace_pane ? "work" : "welcome");
  gtk_widget_set_visible (self->sidebar, self->workspace != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->recorder), self->workspace != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->editor), has_source);
  gtk_widget_set_visible (GTK_WIDGET (self->details), has_trace);
  update_title (self);
  wpl_window_update_actions (self);
}

WplWindow *
wpl_window_open_workspace (WplWindow *self, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WplWorkspace) workspace = wpl_workspace_open (path, &error);

  wpl_banner_hide (self->banner);
  if (workspace == NULL)
    {
      wpl_report_error (self, error);
      return self;
    }

  path = wpl_workspace_get_path (workspace);
  if (self->workspace != NULL && g_str_equal (wpl_workspace_get_path (self->workspace), path))
    return self;
  if (self->workspace != NULL)
    self = wpl_window_new (gtk_window_get_application (GTK_WINDOW (self)));

  self->workspace = g_object_ref (workspace);
  wpl_file_tree_set_folder (self->file_tree, path);
  wpl_region_list_set_workspace (self->region_list, workspace);
  wpl_editor_set_workspace (self->editor, workspace);
  wpl_recorder_set_workspace (self->recorder, path);
  refresh (self);
  gtk_window_present (GTK_WINDOW (self));
  return self;
}

void
wpl_window_open_trace (WplWindow *self, const char *path)
{
  wpl_banner_hide (self->banner);
  wpl_trace_pane_load (self->trace_pane, path);
}

void
wpl_window_open_example (WplWindow *self)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *folder = wpl_example_unpack (&error);
  g_autofree char *script =
      folder != NULL ? g_build_filename (folder, WPL_EXAMPLE_SCRIPT, NULL) : NULL;

  if (folder == NULL)
    wpl_report_error (self, error);
  else
    wpl_editor_open (wpl_window_open_workspace (self, folder)->editor, &(WplPlace){ script });
}

static void
on_file_activated (WplWindow *self, const char *path)
{
  wpl_banner_hide (self->banner);
  if (wpl_load_looks_like_trace (path))
    wpl_trace_pane_load (self->trace_pane, path);
  else
    wpl_editor_open (self->editor, &(WplPlace){ (char *) path });
}

static void
on_region_activated (WplWindow *self, const WplRegion *region)
{
  wpl_editor_open (
      self->editor,
      &(WplPlace){ region->path, region->is_lost ? (WplLines){ 0 } : region->lines, region->id });
}

static void
on_slice_activated (WplWindow *self)
{
  WplSliceId slice = wpl_selection_get_slice (wpl_trace_pane_get_selection (self->trace_pane));
  g_auto (WplPlace) place = { NULL };
  g_autoptr (GError) error = NULL;

  if (wpl_source_find (get_trace (self), slice, self->workspace, &place, &error))
    wpl_editor_open (self->editor, &place);
  else
    wpl_report_briefly (self, error->message);
}

static void
on_recorder_changed (WplWindow *self)
{
  if (self->is_closing && !wpl_recorder_is_running (self->recorder))
    gtk_window_destroy (GTK_WINDOW (self));
  else
    wpl_window_update_actions (self);
}

static void
on_changes_settled (GObject *window, GAsyncResult *result, gpointer user_data)
{
  WplWindow *self = WPL_WINDOW (window);

  if (!wpl_saving_run_finish (result) || self->is_closing)
    return;
  self->is_closing = TRUE;
  gtk_widget_set_sensitive (GTK_WIDGET (self->stack), FALSE);
  wpl_recorder_stop (self->recorder);
  on_recorder_changed (self);
}

static gboolean
wpl_window_close_request (GtkWindow *window)
{
  g_autoptr (GPtrArray) documents = wpl_editor_list_documents (WPL_WINDOW (window)->editor);

  if (!WPL_WINDOW (window)->is_closing)
    wpl_saving_run_async (GTK_WIDGET (window), documents, WPL_SAVE_BEFORE_CLOSING,
                          on_changes_settled, NULL);
  return GDK_EVENT_STOP;
}

static void
report_failure (GtkWidget *widget, const char *action, GVariant *texts)
{
  const char *message, *quote;

  g_variant_get (texts, "(&s&s)", &message, &quote);
  wpl_banner_show (WPL_WINDOW (widget)->banner, WPL_BANNER_ERROR, message, quote);
}

static void
report_briefly (GtkWidget *widget, const char *action, GVariant *message)
{
  g_autofree char *markup = g_markup_escape_text (g_variant_get_string (message, NULL), -1);

  adw_toast_overlay_add_toast (WPL_WINDOW (widget)->toasts, adw_toast_new (markup));
}

static void
wpl_window_finalize (GObject *object)
{
  g_clear_object (&WPL_WINDOW (object)->workspace);

  G_OBJECT_CLASS (wpl_window_parent_class)->finalize (object);
}

static void
wpl_window_class_init (WplWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wpl_window_finalize;
  GTK_WINDOW_CLASS (klass)->close_request = wpl_window_close_request;

  gtk_widget_class_install_action (widget_class, "report.failure", "(ss)", report_failure);
  gtk_widget_class_install_action (widget_class, "report.briefly", "s", report_briefly);

  g_type_ensure (WPL_TYPE_BANNER);
  g_type_ensure (WPL_TYPE_DETAILS);
  g_type_ensure (WPL_TYPE_EDITOR);
  g_type_ensure (WPL_TYPE_FILE_TREE);
  g_type_ensure (WPL_TYPE_RECORDER);
  g_type_ensure (WPL_TYPE_REGION_LIST);
  g_type_ensure (WPL_TYPE_TRACE_PANE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/warpline/Warpline/ui/wpl-window.ui");
  gtk_widget_class_bind_template_child (widget_class, WplWindow, heading);
  gtk_widget_class_bind_template_child (widget_class, WplWindow, recorder);
  gtk_widget_class_bind_template_child (widget_class, WplWindow, banner);
  gtk_widget_class_bind_template_child (widget_class, WplWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, WplWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, WplWindow, sidebar);
  gtk_widget_class_bind_template_child (widget_class, WplWindow, file_tree);
  gtk_widget_class_bind_template_child (widget_class, WplWindow, region_list);
  gtk_widget_class_bind_template_child (widget_class, WplWindow, editor);
  gtk_widget_class_bind_template_child (widget_class, WplWindow, trace_pane);
  gtk_widget_class_bind_template_child (widget_class, WplWindow, details);
  gtk_widget_class_bind_template_callback (widget_class, refresh);
  gtk_widget_class_bind_template_callback (widget_class, on_file_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_region_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_slice_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_recorder_changed);
  gtk_widget_class_bind_template_callback (widget_class, wpl_trace_pane_load);
  gtk_widget_class_bind_template_callback (widget_class, wpl_trace_pane_reveal_slice);
}

static void
wpl_window_init (WplWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  wpl_details_set_selection (self->details, wpl_trace_pane_get_selection (self->trace_pane));
  wpl_window_init_actions (self);
  refresh (self);
}

WplWindow *
wpl_window_new (GtkApplication *application)
{
  return g_object_new (WPL_TYPE_WINDOW, "application", application, NULL);
}
