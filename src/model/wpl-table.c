#include "model/wpl-table.h"

#include "model/wpl-large.h"
#include "model/wpl-sort.h"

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

/* Eight bytes of @text from @offset on, as a key that sorts as strcmp() does. */
static gint64
take_key (const char *text, gsize offset)
{
  guint64 key = 0;

  for (guint i = 0; text != NULL && i < sizeof key && text[offset + i] != '\0'; i++)
    key |= (guint64) (guchar) text[offset + i] << (56 - 8 * i);
  return (gint64) (key ^ (guint64) G_MININT64);
}

typedef struct
{
  guint first;
  guint count;
  gsize offset; /* the rows' names are the same up to here */
} Tie;

static void
find_ties (const WplSortItem *order, Tie sorted, gboolean by_text, GArray *ties)
{
  for (guint first = sorted.first, end; first < sorted.first + sorted.count; first = end)
    {
      gboolean has_ended = by_text && (order[first].key & 0xFF) == 0;

      for (end = first + 1;
           end < sorted.first + sorted.count && order[end].key == order[first].key;)
        end++;
      if (end - first > 1 && !has_ended)
        g_array_append_vals (
            ties, &(Tie){ first, end - first, by_text ? sorted.offset + sizeof (gint64) : 0 }, 1);
    }
}

/* Comparing names pair by pair would miss the cache twenty times for each of a million rows. */
static void
break_ties (const WplTable *self, WplSortItem *order)
{
  g_autoptr (GArray) ties = g_array_new (FALSE, FALSE, sizeof (Tie));

  find_ties (order, (Tie){ 0, self->rows->len }, FALSE, ties);
  while (ties->len > 0)
    {
      Tie tie = g_array_index (ties, Tie, ties->len - 1);

      g_array_set_size (ties, ties->len - 1);
      for (guint i = tie.first; i < tie.first + tie.count; i++)
        order[i].key = take_key (row_at (self, order[i].value)->text, tie.offset);
      wpl_sort (order + tie.first, tie.count);
      find_ties (order, tie, TRUE, ties);
    }
}

void
wpl_table_sort_falling (WplTable *self, guint column)
{
  guint count = self->rows->len;
  g_autofree WplSortItem *order = NULL;
  GArray *sorted;

  g_return_if_fail (column < self->n_columns && self->columns[column].type != WPL_COLUMN_TEXT);
  g_return_if_fail (self->columns[0].type == WPL_COLUMN_TEXT);

  order = wpl_large_new (WplSortItem, count);
  for (guint i = 0; i < count; i++)
    order[i] = (WplSortItem){ ~row_at (self, i)[column].number, i };
  wpl_sort (order, count);
  break_ties (self, order);

  sorted = g_array_sized_new (FALSE, FALSE, self->n_columns * sizeof (WplCell), count);
  for (guint i = 0; i < count; i++)
    g_array_append_vals (sorted, row_at (self, order[i].value), 1);
  g_array_unref (self->rows);
  self->rows = sorted;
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
