#include "app/wpl-page.h"

#include <glib/gi18n.h>

#include "app/wpl-report.h"
#include "app/wpl-saving.h"
#include "widgets/wpl-region-gutter.h"

#define RECOVERY_MILLISECONDS 150

struct _WplPage
{
  AdwBin parent_instance;

  GtkTextView *view;
  GtkLabel *position;

  WplDocument *document;
  WplCodeBuffer *buffer; /* the document's */
  WplWorkspace *workspace;
  guint recovery;
  WplLines wanted_lines; /* of the region that is added once the document is saved */
};

G_DEFINE_FINAL_TYPE (WplPage, wpl_page, ADW_TYPE_BIN)

static void
show_position (WplPage *self)
{
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (self->buffer);
  g_autofree char *text = NULL;
  GtkTextIter cursor;

  gtk_text_buffer_get_iter_at_mark (buffer, &cursor, gtk_text_buffer_get_insert (buffer));
  text = g_strdup_printf (_ ("Ln %d, Col %d"), gtk_text_iter_get_line (&cursor) + 1,
                          gtk_text_iter_get_line_offset (&cursor) + 1);
  gtk_label_set_text (self->position, text);
}

static gboolean
is_own (WplPage *self, const WplRegion *region)
{
  return !region->is_lost && g_str_equal (region->path, wpl_document_get_path (self->document));
}

static WplPythonSource *
scan_buffer (WplPage *self)
{
  g_autofree char *text = NULL;

  g_object_get (self->buffer, "text", &text, NULL);
  return wpl_python_source_new (text, strlen (text));
}

/* Where the marks are in doubt, a region whose own first and last line are there goes to those. */
static void
recover_regions (gpointer user_data)
{
  WplPage *self = user_data;
  const GPtrArray *regions = wpl_workspace_get_regions (self->workspace);
  g_autoptr (WplPythonSource) source = NULL;

  g_clear_handle_id (&self->recovery, g_source_remove);
  for (guint i = 0; i < regions->len; i++)
    {
      g_autoptr (WplRegion) region = NULL;

      if (!is_own (self, regions->pdata[i]) ||
          wpl_code_buffer_is_intact (self->buffer, ((WplRegion *) regions->pdata[i])->id))
        continue;
      if (source == NULL)
        source = scan_buffer (self);
      region = wpl_region_copy (regions->pdata[i]);
      wpl_region_locate (region, source);
      if (region->is_lost)
        continue;
      wpl_code_buffer_unmark (self->buffer, region->id);
      wpl_code_buffer_mark (
          self->buffer, &(WplMarkedLines){ region->id, region->lines.first, region->lines.last });
    }
}

static void
on_edited (WplPage *self)
{
  g_clear_handle_id (&self->recovery, g_source_remove);
  self->recovery = g_timeout_add_once (RECOVERY_MILLISECONDS, recover_regions, self);
}

static void
mark_regions (WplPage *self)
{
  const GPtrArray *regions = wpl_workspace_get_regions (self->workspace);
  g_autoptr (GArray) marked = wpl_code_buffer_list_regions (self->buffer);

  /* The config's lines are the saved file's, so with unsaved edits the marks know better. */
  if (wpl_document_is_modified (self->document))
    {
      for (guint i = 0; i < marked->len; i++)
        if (wpl_workspace_find_region (self->workspace,
                                       g_array_index (marked, WplMarkedLines, i).id) == NULL)
          wpl_code_buffer_unmark (self->buffer, g_array_index (marked, WplMarkedLines, i).id);
      recover_regions (self);
      return;
    }

  wpl_code_buffer_unmark_all (self->buffer);
  for (guint i = 0; i < regions->len; i++)
    {
      const WplRegion *region = regions->pdata[i];

      if (is_own (self, region))
        wpl_code_buffer_mark (
            self->buffer, &(WplMarkedLines){ region->id, region->lines.first, region->lines.last });
    }
}

static void
on_saved (WplPage *self)
{
  g_autoptr (GArray) marked = NULL;
  g_autoptr (GError) error = NULL;

  recover_regions (self);
  marked = wpl_code_buffer_list_regions (self->buffer);
  if (!wpl_workspace_move_regions (self->workspace, wpl_document_get_path (self->document), marked,
                                   &error))
    wpl_report_error (self, error);
}

void
wpl_page_set_workspace (WplPage *self, WplWorkspace *workspace)
{
  g_return_if_fail (WPL_IS_PAGE (self) && self->workspace == NULL);

  self->workspace = g_object_ref (workspace);
  g_signal_connect_object (workspace, "regions-changed", G_CALLBACK (mark_regions), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->buffer, "changed", G_CALLBACK (on_edited), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->document, "saved", G_CALLBACK (on_saved), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->document, "loaded", G_CALLBACK (wpl_workspace_reload_regions),
                           workspace, G_CONNECT_SWAPPED);
  /* The file may have changed since the regions were last looked for in it. */
  wpl_workspace_reload_regions (workspace);
}

WplPage *
wpl_page_new (WplDocument *document)
{
  WplPage *self = g_object_new (WPL_TYPE_PAGE, NULL);

  self->document = g_object_ref (document);
  self->buffer = wpl_document_get_buffer (document);
  gtk_text_view_set_buffer (self->view, GTK_TEXT_BUFFER (self->buffer));
  g_signal_connect_object (self->buffer, "cursor-moved", G_CALLBACK (show_position), self,
                           G_CONNECT_SWAPPED);
  show_position (self);
  return self;
}

WplDocument *
wpl_page_get_document (WplPage *self)
{
  return self->document;
}

void
wpl_page_show_lines (WplPage *self, WplLines lines, const char *id)
{
  g_autoptr (GArray) marked = wpl_code_buffer_list_regions (self->buffer);

  for (guint i = 0; i < marked->len; i++)
    {
      const WplMarkedLines *region = &g_array_index (marked, WplMarkedLines, i);

      if (g_strcmp0 (region->id, id) == 0)
        lines = (WplLines){ region->first, region->last };
    }
  wpl_code_buffer_select_lines (self->buffer, lines.first, lines.last);
  gtk_text_view_scroll_to_mark (
      self->view, gtk_text_buffer_get_insert (GTK_TEXT_BUFFER (self->buffer)), 0, TRUE, 1, 0.3);
}

void
wpl_page_save_async (WplPage *self,
                     gboolean is_closing,
                     GAsyncReadyCallback callback,
                     gpointer user_data)
{
  g_autoptr (GPtrArray) documents = g_ptr_array_new ();

  g_ptr_array_add (documents, self->document);
  wpl_saving_run_async (GTK_WIDGET (self), documents,
                        is_closing ? WPL_SAVE_BEFORE_CLOSING : WPL_SAVE_NOW, callback, user_data);
}

static void
add_wanted_region (GObject *page, GAsyncResult *result, gpointer user_data)
{
  WplPage *self = WPL_PAGE (page);
  WplLines lines = self->wanted_lines;
  g_autoptr (GError) error = NULL;
  g_autofree char *message = NULL;

  if (!wpl_saving_run_finish (result) || self->workspace == NULL)
    return;
  if (!wpl_workspace_add_region (self->workspace, wpl_document_get_path (self->document), &lines,
                                 &error))
    {
      wpl_report_error (self, error);
      return;
    }
  if (lines.first == self->wanted_lines.first && lines.last == self->wanted_lines.last)
    return;

  wpl_code_buffer_select_lines (self->buffer, lines.first, lines.last);
  message = g_strdup_printf (_ ("The region is lines %u–%u, since it holds whole statements"),
                             lines.first, lines.last);
  wpl_report_briefly (self, message);
}

/* A region is found in the file on disk, so that comes first. */
void
wpl_page_add_region (WplPage *self)
{
  wpl_code_buffer_get_selected_lines (self->buffer, &self->wanted_lines.first,
                                      &self->wanted_lines.last);
  wpl_page_save_async (self, FALSE, add_wanted_region, NULL);
}

void
wpl_page_remove_region (WplPage *self)
{
  g_autoptr (GArray) marked = wpl_code_buffer_list_regions (self->buffer);
  g_autoptr (GError) error = NULL;
  const WplMarkedLines *innermost = NULL;
  WplLines lines;

  wpl_code_buffer_get_selected_lines (self->buffer, &lines.first, &lines.last);
  for (guint i = 0; i < marked->len; i++)
    {
      const WplMarkedLines *region = &g_array_index (marked, WplMarkedLines, i);

      if (region->first <= lines.first && lines.last <= region->last &&
          (innermost == NULL || region->last - region->first < innermost->last - innermost->first))
        innermost = region;
    }

  if (innermost == NULL)
    wpl_report_briefly (self, _ ("There is no region at the cursor"));
  else if (!wpl_workspace_remove_region (self->workspace, innermost->id, &error))
    wpl_report_error (self, error);
}

/* The context menu acts on the lines under the pointer, unless some are selected. */
static void
on_secondary_press (WplPage *self, int n_presses, double x, double y)
{
  GtkTextIter pressed, start, end;
  int buffer_x, buffer_y;

  gtk_text_view_window_to_buffer_coords (self->view, GTK_TEXT_WINDOW_WIDGET, (int) x, (int) y,
                                         &buffer_x, &buffer_y);
  gtk_text_view_get_iter_at_location (self->view, &pressed, buffer_x, buffer_y);
  if (!gtk_text_buffer_get_selection_bounds (GTK_TEXT_BUFFER (self->buffer), &start, &end))
    gtk_text_buffer_place_cursor (GTK_TEXT_BUFFER (self->buffer), &pressed);
}

static gboolean
wpl_page_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (WPL_PAGE (widget)->view));
}

static void
wpl_page_dispose (GObject *object)
{
  g_clear_handle_id (&WPL_PAGE (object)->recovery, g_source_remove);
  g_clear_object (&WPL_PAGE (object)->workspace);

  G_OBJECT_CLASS (wpl_page_parent_class)->dispose (object);
}

static void
wpl_page_finalize (GObject *object)
{
  g_clear_object (&WPL_PAGE (object)->document);

  G_OBJECT_CLASS (wpl_page_parent_class)->finalize (object);
}

static void
wpl_page_class_init (WplPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = wpl_page_dispose;
  G_OBJECT_CLASS (klass)->finalize = wpl_page_finalize;
  widget_class->grab_focus = wpl_page_grab_focus;

  g_type_ensure (GTK_SOURCE_TYPE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/warpline/Warpline/ui/wpl-page.ui");
  gtk_widget_class_bind_template_child (widget_class, WplPage, view);
  gtk_widget_class_bind_template_child (widget_class, WplPage, position);
  gtk_widget_class_bind_template_callback (widget_class, on_secondary_press);
}

static void
wpl_page_init (WplPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_source_gutter_insert (
      gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self->view), GTK_TEXT_WINDOW_LEFT),
      g_object_new (WPL_TYPE_REGION_GUTTER, NULL), 0);
}
