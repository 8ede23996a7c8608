/* Renders tables as text. Whatever a trace says stays text: no markup, no terminal codes. */

#pragma once

#include "model/wpl-table.h"

/* `"key": value` for each cell that has one, each followed by @separator but the last. */
void wpl_table_write_json_members (const WplTable *table,
                                   guint row,
                                   const char *separator,
                                   GString *out);

/* An array of objects, indented as a member of a top-level object. */
void wpl_table_write_json (const WplTable *table, guint max_rows, GString *out);

/* Aligned, so that it reads in a terminal too. */
void wpl_table_write_markdown (const WplTable *table, guint max_rows, GString *out);

char *wpl_markdown_escape (const char *text, gsize max_chars);
