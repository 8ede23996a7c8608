/* Every dialog. Later releases of GTK and libadwaita replace the kinds used here, so they are kept
 * in one place. */

#pragma once

#include <gtk/gtk.h>

typedef enum
{
  WPL_CHOOSE_WORKSPACE,
  WPL_CHOOSE_TRACE,
  WPL_CHOOSE_RECORDING,
} WplChoice;

typedef enum
{
  WPL_ANSWER_CANCEL,
  WPL_ANSWER_DESTROY,
  WPL_ANSWER_KEEP,
} WplAnswer;

/* @folder, if not NULL, is where it starts. Finishing gives NULL if the user chose nothing. */
void wpl_dialog_choose_async (GtkWindow *parent,
                              WplChoice choice,
                              const char *folder,
                              GAsyncReadyCallback callback,
                              gpointer user_data);
char *wpl_dialog_choose_finish (GAsyncResult *result);

/* The last two texts label the buttons beside Cancel; @keep may be NULL. */
void wpl_dialog_ask_async (GtkWidget *parent,
                           const char *heading,
                           const char *body,
                           const char *destroy,
                           const char *keep,
                           GAsyncReadyCallback callback,
                           gpointer user_data);
WplAnswer wpl_dialog_ask_finish (GAsyncResult *result);

void wpl_dialog_show_about (GtkWindow *parent);
