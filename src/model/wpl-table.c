#include "model/wpl-table.h"

struct _WplTable
{
  const WplColumn *columns;
  guint n_columns;
  GArray *rows;
  GStringChunk *texts;
};

WplTable *
wpl_table_new (const WplColumn *columns, guint n_columns)
{
  WplTable *self = g_new0 (WplTable, 1);

  self->columns = columns;
  self->n_columns = n_columns;
  self->rows = g_array_new (FALSE, FALSE, n_columns * sizeof (WplCell));
  self->texts = g_string_chunk_new (4096);
  return self;
}

void
wpl_table_free (WplTable *self)
{
  g_array_unref (self->rows);
  g_string_chunk_free (self->texts);
  g_free (self);
}

static WplCell *
row_at (const WplTable *self, guint row)
{
  return &g_array_index (self->rows, WplCell, (gsize) row * self->n_columns);
}

void
wpl_table_append (WplTable *self, const WplCell *cells)
{
  WplCell *row = row_at (self, g_array_append_vals (self->rows, cells, 1)->len - 1);

  for (guint i = 0; i < self->n_columns; i++)
    if (self->columns[i].type == WPL_COLUMN_TEXT && row[i].text != NULL)
      row[i].text = g_string_chunk_insert (self->texts, row[i].text);
}

static int
compare_rows (gconstpointer a_row, gconstpointer b_row, gpointer user_data)
{
  const WplCell *a = a_row;
  const WplCell *b = b_row;
  guint column = GPOINTER_TO_UINT (user_data);

  if (a[column].number != b[column].number)
    return a[column].number > b[column].number ? -1 : 1;
  return g_strcmp0 (a[0].text, b[0].text);
}

void
wpl_table_sort_falling (WplTable *self, guint column)
{
  g_return_if_fail (column < self->n_columns && self->columns[column].type != WPL_COLUMN_TEXT);
  g_return_if_fail (self->columns[0].type == WPL_COLUMN_TEXT);

  g_array_sort_with_data (self->rows, compare_rows, GUINT_TO_POINTER (column));
}

const WplColumn *
wpl_table_get_columns (const WplTable *self, guint *count)
{
  *count = self->n_columns;
  return self->columns;
}

guint
wpl_table_count_rows (const WplTable *self)
{
  return self->rows->len;
}

const WplCell *
wpl_table_get_row (const WplTable *self, guint row)
{
  g_return_val_if_fail (row < self->rows->len, NULL);

  return row_at (self, row);
}

gboolean
wpl_cell_has_value (const WplCell *cell, const WplColumn *column)
{
  return column->type == WPL_COLUMN_TEXT ? cell->text != NULL : cell->number != WPL_NO_VALUE;
}
