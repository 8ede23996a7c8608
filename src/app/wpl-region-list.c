#include "app/wpl-region-list.h"

#include <glib/gi18n.h>

#include "app/wpl-report.h"
#include "model/wpl-text.h"

struct _WplRegionList
{
  AdwBin parent_instance;

  GtkListBox *list; /* a row for each of the workspace's regions, in the same order */
  GtkWidget *hint;
  GtkLabel *problem;

  WplWorkspace *workspace;
};

G_DEFINE_FINAL_TYPE (WplRegionList, wpl_region_list, ADW_TYPE_BIN)

static guint region_activated_signal;

static GtkWidget *
new_label (const char *text, const char *style)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                       PANGO_ELLIPSIZE_MIDDLE, "css-classes", (const char *[]){ style, NULL },
                       NULL);
}

static GtkWidget *
new_row (const WplRegion *region)
{
  g_autofree char *function = wpl_text_printable (region->function, 0);
  g_autofree char *lines = region->lines.first == region->lines.last
                               ? g_strdup_printf ("%u", region->lines.first)
                               : g_strdup_printf ("%u–%u", region->lines.first, region->lines.last);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *place =
      new_label (region->is_lost ? _ ("lost") : lines, region->is_lost ? "warning" : "dim-label");
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic",
                                    "has-frame", FALSE, "tooltip-text", _ ("Remove Region"), NULL);

  if (region->is_lost)
    gtk_widget_set_tooltip_text (
        box, _ ("The region’s lines are no longer in the file, so it is not recorded"));
  g_object_set (place, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_NONE, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Remove Region"), -1);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", region->id);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "regions.remove");

  gtk_box_append (GTK_BOX (box), new_label (function, NULL));
  gtk_box_append (GTK_BOX (box), place);
  gtk_box_append (GTK_BOX (box), button);
  return box;
}

static const WplRegion *
get_region (WplRegionList *self, GtkListBoxRow *row)
{
  return wpl_workspace_get_regions (self->workspace)->pdata[gtk_list_box_row_get_index (row)];
}

static void
put_file_above (GtkListBoxRow *row, GtkListBoxRow *before, gpointer user_data)
{
  WplRegionList *self = user_data;
  const char *path = get_region (self, row)->path;
  g_autofree char *name = wpl_workspace_shorten (self->workspace, path);
  gboolean is_first = before == NULL || !g_str_equal (get_region (self, before)->path, path);

  gtk_list_box_row_set_header (row, is_first ? new_label (name, "file-heading") : NULL);
}

static void
refresh (WplRegionList *self)
{
  const GPtrArray *regions = wpl_workspace_get_regions (self->workspace);
  const GError *error = wpl_workspace_get_config_error (self->workspace);
  GtkListBoxRow *row;

  gtk_list_box_set_header_func (self->list, NULL, NULL, NULL);
  while ((row = gtk_list_box_get_row_at_index (self->list, 0)) != NULL)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));
  for (guint i = 0; i < regions->len; i++)
    gtk_list_box_append (self->list, new_row (regions->pdata[i]));
  gtk_list_box_set_header_func (self->list, put_file_above, self, NULL);

  gtk_label_set_text (self->problem, error != NULL ? error->message : "");
  gtk_widget_set_visible (GTK_WIDGET (self->problem), error != NULL);
  gtk_widget_set_visible (self->hint, error == NULL && regions->len == 0);
}

void
wpl_region_list_set_workspace (WplRegionList *self, WplWorkspace *workspace)
{
  g_return_if_fail (WPL_IS_REGION_LIST (self) && self->workspace == NULL);

  self->workspace = g_object_ref (workspace);
  g_signal_connect_object (workspace, "regions-changed", G_CALLBACK (refresh), self,
                           G_CONNECT_SWAPPED);
  refresh (self);
}

static void
on_row_activated (WplRegionList *self, GtkListBoxRow *row)
{
  g_signal_emit (self, region_activated_signal, 0, get_region (self, row));
}

static void
remove_region (GtkWidget *widget, const char *action, GVariant *id)
{
  g_autofree char *copy = g_variant_dup_string (id, NULL);
  g_autoptr (GError) error = NULL;

  if (!wpl_workspace_remove_region (WPL_REGION_LIST (widget)->workspace, copy, &error))
    wpl_report_error (widget, error);
}

static void
wpl_region_list_finalize (GObject *object)
{
  g_clear_object (&WPL_REGION_LIST (object)->workspace);

  G_OBJECT_CLASS (wpl_region_list_parent_class)->finalize (object);
}

static void
wpl_region_list_class_init (WplRegionListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wpl_region_list_finalize;

  region_activated_signal =
      g_signal_new ("region-activated", WPL_TYPE_REGION_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                    NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);

  gtk_widget_class_install_action (widget_class, "regions.remove", "s", remove_region);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/warpline/Warpline/ui/wpl-region-list.ui");
  gtk_widget_class_bind_template_child (widget_class, WplRegionList, list);
  gtk_widget_class_bind_template_child (widget_class, WplRegionList, hint);
  gtk_widget_class_bind_template_child (widget_class, WplRegionList, problem);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
}

static void
wpl_region_list_init (WplRegionList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
