/* The result of an analysis: typed columns that every view and output format renders alike. */

#pragma once

#include <glib.h>

typedef struct _WplTable WplTable;

typedef enum
{
  WPL_COLUMN_TEXT,
  WPL_COLUMN_COUNT,
  WPL_COLUMN_DURATION,
} WplColumnType;

typedef struct
{
  const char *key;   /* what scripts see; fixed */
  const char *title; /* untranslated; NULL for a column that only scripts need */
  WplColumnType type;
} WplColumn;

/* A cell without a value has NULL text, or the number WPL_NO_VALUE. */
typedef union
{
  const char *text;
  gint64 number;
} WplCell;

#define WPL_NO_VALUE G_MININT64

/* @columns must be static. */
WplTable *wpl_table_new (const WplColumn *columns, guint n_columns);
void wpl_table_free (WplTable *self);

/* Takes one cell per column, and copies the texts. */
void wpl_table_append (WplTable *self, const WplCell *cells);

/* By falling value in the number column @column, then by the text in column 0. */
void wpl_table_sort_falling (WplTable *self, guint column);

const WplColumn *wpl_table_get_columns (const WplTable *self, guint *count);
guint wpl_table_count_rows (const WplTable *self);
const WplCell *wpl_table_get_row (const WplTable *self, guint row);
gboolean wpl_cell_has_value (const WplCell *cell, const WplColumn *column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WplTable, wpl_table_free)
