/* One tab of the editor: a document, with its regions in the gutter and the commands for them. */

#pragma once

#include <adwaita.h>

#include "app/wpl-document.h"
#include "app/wpl-workspace.h"

#define WPL_TYPE_PAGE (wpl_page_get_type ())
G_DECLARE_FINAL_TYPE (WplPage, wpl_page, WPL, PAGE, AdwBin)

WplPage *wpl_page_new (WplDocument *document);

/* Call this at most once. */
void wpl_page_set_workspace (WplPage *self, WplWorkspace *workspace);

WplDocument *wpl_page_get_document (WplPage *self);

/* Selects the lines and scrolls to them. If the region @id is marked, edits may have moved it, and
 * its lines are taken instead. */
void wpl_page_show_lines (WplPage *self, WplLines lines, const char *id);

void wpl_page_save_async (WplPage *self,
                          gboolean is_closing,
                          GAsyncReadyCallback callback,
                          gpointer user_data);

/* These two need a workspace. */
void wpl_page_add_region (WplPage *self);
void wpl_page_remove_region (WplPage *self);
