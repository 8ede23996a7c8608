/* Lets any part of a window tell the user something, without knowing the window. */

#pragma once

#include <gtk/gtk.h>

/* Stays until dismissed. @quote is NULL, or a program's own output. */
static inline void
wpl_report_failure (gpointer widget, const char *message, const char *quote)
{
  g_autofree char *valid = g_utf8_make_valid (message, -1);

  gtk_widget_activate_action (widget, "report.failure", "(ss)", valid, quote != NULL ? quote : "");
}

/* Says nothing of what the user cancelled. */
static inline void
wpl_report_error (gpointer widget, const GError *error)
{
  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    wpl_report_failure (widget, error->message, NULL);
}

/* Goes away by itself. */
static inline void
wpl_report_briefly (gpointer widget, const char *message)
{
  gtk_widget_activate_action (widget, "report.briefly", "s", message);
}
