/* Saves documents, asking the user wherever something could be lost. Whatever goes wrong is
 * reported in @parent's window, so finishing only tells whether it is safe to go on. */

#pragma once

#include "app/wpl-document.h"

typedef enum
{
  WPL_SAVE_NOW,
  WPL_SAVE_BEFORE_CLOSING, /* the user may discard the changes instead */
} WplSaveMode;

/* Passes over the @documents that have no changes. */
void wpl_saving_run_async (GtkWidget *parent,
                           GPtrArray *documents,
                           WplSaveMode mode,
                           GAsyncReadyCallback callback,
                           gpointer user_data);
gboolean wpl_saving_run_finish (GAsyncResult *result);
