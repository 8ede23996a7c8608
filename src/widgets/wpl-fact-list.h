/* A list of names with their values. It hides itself while empty. No text is markup. */

#pragma once

#include <gtk/gtk.h>

#define WPL_TYPE_FACT_LIST (wpl_fact_list_get_type ())
G_DECLARE_FINAL_TYPE (WplFactList, wpl_fact_list, WPL, FACT_LIST, GtkBox)

void wpl_fact_list_clear (WplFactList *self);
void wpl_fact_list_add (WplFactList *self, const char *name, const char *value);

/* Frees @value. */
void wpl_fact_list_take (WplFactList *self, const char *name, char *value);
