#include "app/wpl-file-tree.h"

#define ATTRIBUTES "standard::name,standard::display-name,standard::type"

struct _WplFileTree
{
  AdwBin parent_instance;

  GtkSingleSelection *selection;
};

G_DEFINE_FINAL_TYPE (WplFileTree, wpl_file_tree, ADW_TYPE_BIN)

static guint file_activated_signal;

static gboolean
is_folder (GFileInfo *info)
{
  return g_file_info_get_file_type (info) == G_FILE_TYPE_DIRECTORY;
}

static GFile *
get_file (GFileInfo *info)
{
  return G_FILE (g_file_info_get_attribute_object (info, "standard::file"));
}

static gboolean
is_worth_showing (gpointer info, gpointer user_data)
{
  const char *name = g_file_info_get_name (info);

  return name[0] != '.' && !g_str_has_suffix (name, "~") && !g_str_equal (name, "__pycache__");
}

/* Making the key is most of the cost of sorting a large folder, so it is kept. */
static const char *
get_sort_key (GFileInfo *info)
{
  const char *key = g_object_get_data (G_OBJECT (info), "sort-key");
  char *made;

  if (key != NULL)
    return key;
  made = g_utf8_collate_key_for_filename (g_file_info_get_display_name (info), -1);
  g_object_set_data_full (G_OBJECT (info), "sort-key", made, g_free);
  return made;
}

static int
compare_files (gconstpointer a_item, gconstpointer b_item, gpointer user_data)
{
  GFileInfo *a = (GFileInfo *) a_item;
  GFileInfo *b = (GFileInfo *) b_item;

  if (is_folder (a) != is_folder (b))
    return is_folder (a) ? -1 : 1;
  return strcmp (get_sort_key (a), get_sort_key (b));
}

static GListModel *
list_folder (GFile *folder)
{
  GtkFilterListModel *shown =
      gtk_filter_list_model_new (G_LIST_MODEL (gtk_directory_list_new (ATTRIBUTES, folder)),
                                 GTK_FILTER (gtk_custom_filter_new (is_worth_showing, NULL, NULL)));

  return G_LIST_MODEL (gtk_sort_list_model_new (
      G_LIST_MODEL (shown), GTK_SORTER (gtk_custom_sorter_new (compare_files, NULL, NULL))));
}

static GListModel *
list_children (gpointer info, gpointer user_data)
{
  return is_folder (info) ? list_folder (get_file (info)) : NULL;
}

void
wpl_file_tree_set_folder (WplFileTree *self, const char *path)
{
  g_autoptr (GFile) folder = g_file_new_for_path (path);
  g_autoptr (GtkTreeListModel) tree =
      gtk_tree_list_model_new (list_folder (folder), FALSE, FALSE, list_children, NULL, NULL);

  gtk_single_selection_set_model (self->selection, G_LIST_MODEL (tree));
}

static void
on_setup (GtkSignalListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  gtk_box_append (GTK_BOX (box), gtk_image_new ());
  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL));
  gtk_list_item_set_child (item, g_object_new (GTK_TYPE_TREE_EXPANDER, "child", box, NULL));
}

static void
on_bind (GtkSignalListItemFactory *factory, GtkListItem *item)
{
  GtkTreeExpander *expander = GTK_TREE_EXPANDER (gtk_list_item_get_child (item));
  GtkWidget *box = gtk_tree_expander_get_child (expander);
  GtkTreeListRow *row = gtk_list_item_get_item (item);
  g_autoptr (GFileInfo) info = gtk_tree_list_row_get_item (row);

  gtk_tree_expander_set_list_row (expander, row);
  gtk_image_set_from_icon_name (GTK_IMAGE (gtk_widget_get_first_child (box)),
                                is_folder (info) ? "folder-symbolic" : "text-x-generic-symbolic");
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_last_child (box)),
                      g_file_info_get_display_name (info));
}

static void
on_activate (WplFileTree *self, guint position)
{
  g_autoptr (GtkTreeListRow) row = g_list_model_get_item (G_LIST_MODEL (self->selection), position);
  g_autoptr (GFileInfo) info = gtk_tree_list_row_get_item (row);

  if (is_folder (info))
    gtk_tree_list_row_set_expanded (row, !gtk_tree_list_row_get_expanded (row));
  else
    g_signal_emit (self, file_activated_signal, 0, g_file_peek_path (get_file (info)));
}

static void
wpl_file_tree_class_init (WplFileTreeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  file_activated_signal = g_signal_new ("file-activated", WPL_TYPE_FILE_TREE, G_SIGNAL_RUN_LAST, 0,
                                        NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/warpline/Warpline/ui/wpl-file-tree.ui");
  gtk_widget_class_bind_template_child (widget_class, WplFileTree, selection);
  gtk_widget_class_bind_template_callback (widget_class, on_setup);
  gtk_widget_class_bind_template_callback (widget_class, on_bind);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
}

static void
wpl_file_tree_init (WplFileTree *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
