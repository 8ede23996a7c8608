/* Source text with regions marked in it. The marks move with the text as it is edited.
 * Lines count from 1. It emits "regions-changed" when one is marked or unmarked. */

#pragma once

#include <gtksourceview/gtksource.h>

#define WPL_TYPE_CODE_BUFFER (wpl_code_buffer_get_type ())
G_DECLARE_FINAL_TYPE (WplCodeBuffer, wpl_code_buffer, WPL, CODE_BUFFER, GtkSourceBuffer)

typedef struct
{
  const char *id;
  guint first;
  guint last;
} WplMarkedLines;

WplCodeBuffer *wpl_code_buffer_new (void);

void wpl_code_buffer_mark (WplCodeBuffer *self, const WplMarkedLines *region);
void wpl_code_buffer_unmark (WplCodeBuffer *self, const char *id);
void wpl_code_buffer_unmark_all (WplCodeBuffer *self);

/* Whether the region is marked, and neither of its ends was deleted since. Text that undoing or
 * pasting brings back there falls outside the marks. */
gboolean wpl_code_buffer_is_intact (WplCodeBuffer *self, const char *id);

/* WplMarkedLines, where they are now. A region whose text was deleted is left out. Each id lasts
 * until its region is unmarked. */
GArray *wpl_code_buffer_list_regions (WplCodeBuffer *self);

/* The lines that the selection touches, or the cursor's. */
void wpl_code_buffer_get_selected_lines (WplCodeBuffer *self, guint *first, guint *last);

/* Selects the lines, with the cursor at the start of the first one's text. */
void wpl_code_buffer_select_lines (WplCodeBuffer *self, guint first, guint last);
