/* The open source files, as tabs. It emits "changed" when another comes to the front, or one gains
 * or loses unsaved changes. */

#pragma once

#include "app/wpl-page.h"

#define WPL_TYPE_EDITOR (wpl_editor_get_type ())
G_DECLARE_FINAL_TYPE (WplEditor, wpl_editor, WPL, EDITOR, AdwBin)

/* Lines of a file. Without lines, `lines.first` is 0. */
typedef struct
{
  char *path;
  WplLines lines;
  char *region_id; /* may be NULL */
} WplPlace;

/* Call this at most once. */
void wpl_editor_set_workspace (WplEditor *self, WplWorkspace *workspace);

void wpl_editor_open (WplEditor *self, const WplPlace *place);
void wpl_editor_close_page (WplEditor *self);

/* The one in front, or NULL. */
WplPage *wpl_editor_get_page (WplEditor *self);

GPtrArray *wpl_editor_list_documents (WplEditor *self);
