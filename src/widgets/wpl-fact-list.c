#include "widgets/wpl-fact-list.h"

#include "model/wpl-text.h"

#define MAX_NAME_LENGTH 100
#define LONGEST_BESIDE_NAME 32

/* Laying out a label takes time, and a value may be megabytes of JSON. */
#define MAX_VALUE_LENGTH 2000

struct _WplFactList
{
  GtkBox parent_instance;
};

G_DEFINE_FINAL_TYPE (WplFactList, wpl_fact_list, GTK_TYPE_BOX)

static void
wpl_fact_list_class_init (WplFactListClass *klass)
{
}

static void
wpl_fact_list_init (WplFactList *self)
{
  g_object_set (self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 4, "visible", FALSE,
                NULL);
}

void
wpl_fact_list_clear (WplFactList *self)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self))) != NULL)
    gtk_box_remove (GTK_BOX (self), child);
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

static GtkWidget *
new_label (const char *text, gsize max_chars, const char *style)
{
  g_autofree char *printable = wpl_text_printable (text, max_chars);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  GtkWidget *label;

  /* A hyphen at a line break would look like part of the name. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  label = g_object_new (GTK_TYPE_LABEL, "label", printable, "attributes", attributes, "xalign", 0.0,
                        "yalign", 0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
  gtk_widget_add_css_class (label, style);
  return label;
}

void
wpl_fact_list_add (WplFactList *self, const char *name, const char *value)
{
  GtkWidget *row = g_object_new (GTK_TYPE_BOX, "spacing", 8, "homogeneous", TRUE, NULL);
  GtkWidget *name_label = new_label (name, MAX_NAME_LENGTH, "dim-label");
  GtkWidget *value_label = new_label (value, MAX_VALUE_LENGTH, "numeric");

  gtk_label_set_selectable (GTK_LABEL (value_label), TRUE);
  if (g_utf8_strlen (value, -1) > LONGEST_BESIDE_NAME)
    g_object_set (row, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 0, "homogeneous", FALSE,
                  NULL);
  gtk_box_append (GTK_BOX (row), name_label);
  gtk_box_append (GTK_BOX (row), value_label);
  gtk_box_append (GTK_BOX (self), row);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
}

void
wpl_fact_list_take (WplFactList *self, const char *name, char *value)
{
  wpl_fact_list_add (self, name, value);
  g_free (value);
}
