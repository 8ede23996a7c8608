#include "app/wpl-editor.h"

#include "app/wpl-report.h"
#include "app/wpl-saving.h"
#include "io/wpl-path.h"
#include "model/wpl-text.h"

struct _WplEditor
{
  AdwBin parent_instance;

  GtkStack *stack;
  AdwTabView *tabs;

  WplWorkspace *workspace;

  /* Of the file being opened. A newer request cancels it. */
  GCancellable *opening;
  WplLines wanted_lines;
  char *wanted_region;
};

G_DEFINE_FINAL_TYPE (WplEditor, wpl_editor, ADW_TYPE_BIN)

static guint changed_signal;

static WplPage *
page_at (WplEditor *self, int index)
{
  return WPL_PAGE (adw_tab_page_get_child (adw_tab_view_get_nth_page (self->tabs, index)));
}

static void
refresh (WplEditor *self)
{
  int n_pages = adw_tab_view_get_n_pages (self->tabs);

  for (int i = 0; i < n_pages; i++)
    {
      WplDocument *document = wpl_page_get_document (page_at (self, i));
      g_autofree char *title = g_strconcat (wpl_document_is_modified (document) ? "• " : "",
                                            wpl_document_get_name (document), NULL);

      adw_tab_page_set_title (adw_tab_view_get_nth_page (self->tabs, i), title);
    }
  gtk_stack_set_visible_child_name (self->stack, n_pages > 0 ? "tabs" : "empty");
  g_signal_emit (self, changed_signal, 0);
}

static void
present (WplEditor *self, WplPage *page)
{
  adw_tab_view_set_selected_page (self->tabs,
                                  adw_tab_view_get_page (self->tabs, GTK_WIDGET (page)));
  refresh (self);
  if (self->wanted_lines.first != 0)
    wpl_page_show_lines (page, self->wanted_lines, self->wanted_region);
  gtk_widget_grab_focus (GTK_WIDGET (page));
}

static void
on_opened (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WplEditor) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (WplDocument) document = wpl_document_open_finish (result, &error);
  g_autofree char *path = NULL;
  g_autofree char *tooltip = NULL;
  WplPage *page;

  if (document == NULL)
    {
      wpl_report_error (self, error);
      return;
    }

  page = wpl_page_new (document);
  path = wpl_text_printable (wpl_document_get_path (document), 0);
  tooltip = g_markup_escape_text (path, -1);
  adw_tab_page_set_tooltip (adw_tab_view_append (self->tabs, GTK_WIDGET (page)), tooltip);
  if (self->workspace != NULL)
    wpl_page_set_workspace (page, self->workspace);
  g_signal_connect_object (wpl_document_get_buffer (document), "modified-changed",
                           G_CALLBACK (refresh), self, G_CONNECT_SWAPPED);
  present (self, page);
}

void
wpl_editor_open (WplEditor *self, const WplPlace *place)
{
  g_autofree char *path = wpl_path_resolve (place->path, NULL);

  g_cancellable_cancel (self->opening);
  g_clear_object (&self->opening);
  g_free (self->wanted_region);
  self->wanted_region = g_strdup (place->region_id);
  self->wanted_lines = place->lines;

  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    if (g_str_equal (wpl_document_get_path (wpl_page_get_document (page_at (self, i))), path))
      {
        present (self, page_at (self, i));
        return;
      }

  self->opening = g_cancellable_new ();
  wpl_document_open_async (path, self->opening, on_opened, g_object_ref (self));
}

void
wpl_editor_set_workspace (WplEditor *self, WplWorkspace *workspace)
{
  g_return_if_fail (WPL_IS_EDITOR (self) && self->workspace == NULL);

  self->workspace = g_object_ref (workspace);
  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    wpl_page_set_workspace (page_at (self, i), workspace);
}

WplPage *
wpl_editor_get_page (WplEditor *self)
{
  AdwTabPage *tab = adw_tab_view_get_selected_page (self->tabs);

  return tab != NULL ? WPL_PAGE (adw_tab_page_get_child (tab)) : NULL;
}

GPtrArray *
wpl_editor_list_documents (WplEditor *self)
{
  GPtrArray *documents = g_ptr_array_new ();

  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    g_ptr_array_add (documents, wpl_page_get_document (page_at (self, i)));
  return documents;
}

void
wpl_editor_close_page (WplEditor *self)
{
  adw_tab_view_close_page (self->tabs, adw_tab_view_get_selected_page (self->tabs));
}

static void
finish_closing (GObject *page, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AdwTabView) tabs = user_data;

  if (gtk_widget_get_root (GTK_WIDGET (page)) != NULL)
    adw_tab_view_close_page_finish (tabs, adw_tab_view_get_page (tabs, GTK_WIDGET (page)),
                                    wpl_saving_run_finish (result));
}

static gboolean
on_close_page (AdwTabView *tabs, AdwTabPage *tab)
{
  wpl_page_save_async (WPL_PAGE (adw_tab_page_get_child (tab)), TRUE, finish_closing,
                       g_object_ref (tabs));
  return GDK_EVENT_STOP;
}

static void
wpl_editor_dispose (GObject *object)
{
  WplEditor *self = WPL_EDITOR (object);

  if (self->tabs != NULL)
    g_signal_handlers_disconnect_by_data (g_steal_pointer (&self->tabs), self);
  g_cancellable_cancel (self->opening);
  g_clear_object (&self->opening);
  g_clear_object (&self->workspace);
  g_clear_pointer (&self->wanted_region, g_free);

  G_OBJECT_CLASS (wpl_editor_parent_class)->dispose (object);
}

static void
wpl_editor_class_init (WplEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = wpl_editor_dispose;

  changed_signal = g_signal_new ("changed", WPL_TYPE_EDITOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/warpline/Warpline/ui/wpl-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, WplEditor, stack);
  gtk_widget_class_bind_template_child (widget_class, WplEditor, tabs);
  gtk_widget_class_bind_template_callback (widget_class, refresh);
  gtk_widget_class_bind_template_callback (widget_class, on_close_page);
}

static void
wpl_editor_init (WplEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  /* The others, such as Ctrl+Home, belong to the text. */
  adw_tab_view_set_shortcuts (self->tabs, ADW_TAB_VIEW_SHORTCUT_CONTROL_PAGE_UP |
                                              ADW_TAB_VIEW_SHORTCUT_CONTROL_PAGE_DOWN);
}
