#include "io/wpl-table-writer.h"

#include <glib/gi18n.h>

#include "model/wpl-text.h"
#include "model/wpl-time.h"

#define MAX_CELL_LENGTH 72

void
wpl_table_write_json_members (const WplTable *table, guint row, const char *separator, GString *out)
{
  guint n_columns;
  const WplColumn *columns = wpl_table_get_columns (table, &n_columns);
  const WplCell *cells = wpl_table_get_row (table, row);
  const char *before = "";

  for (guint i = 0; i < n_columns; i++)
    {
      if (!wpl_cell_has_value (&cells[i], &columns[i]))
        continue;
      g_string_append_printf (out, "%s\"%s\": ", before, columns[i].key);
      if (columns[i].type == WPL_COLUMN_TEXT)
        wpl_text_append_json (out, cells[i].text);
      else
        g_string_append_printf (out, "%" G_GINT64_FORMAT, cells[i].number);
      before = separator;
    }
}

void
wpl_table_write_json (const WplTable *table, guint max_rows, GString *out)
{
  guint n_rows = MIN (max_rows, wpl_table_count_rows (table));

  g_string_append_c (out, '[');
  for (guint row = 0; row < n_rows; row++)
    {
      g_string_append (out, row == 0 ? "\n    {" : ",\n    {");
      wpl_table_write_json_members (table, row, ", ", out);
      g_string_append_c (out, '}');
    }
  g_string_append (out, n_rows > 0 ? "\n  ]" : "]");
}

char *
wpl_markdown_escape (const char *text, gsize max_chars)
{
  g_autofree char *printable = wpl_text_printable (text, max_chars);
  GString *out = g_string_new (NULL);

  for (const char *at = printable; *at != '\0'; at++)
    {
      /* An underscore inside a word starts no emphasis, and names are full of them. */
      gboolean is_inner_underscore = *at == '_' && at > printable && g_ascii_isalnum (at[-1]) &&
                                     g_ascii_isalnum (at[strspn (at, "_")]);
      gboolean could_mark_heading = *at == '#' && (at == printable || at[-1] == ' ');

      if ((strchr ("\\`*_[]<|&~$", *at) != NULL && !is_inner_underscore) || could_mark_heading)
        g_string_append_c (out, '\\');
      g_string_append_c (out, *at);
    }
  return g_string_free (out, FALSE);
}

static char *
format_cell (const WplCell *cell, const WplColumn *column)
{
  if (!wpl_cell_has_value (cell, column))
    return g_strdup ("");
  if (column->type == WPL_COLUMN_TEXT)
    return wpl_markdown_escape (cell->text, MAX_CELL_LENGTH);
  if (column->type == WPL_COLUMN_DURATION)
    return wpl_duration_format (cell->number);
  return g_strdup_printf ("%'ld", (long) cell->number);
}

static void
append_padded (GString *out, const char *text, glong width, gboolean is_number)
{
  int padding = width - g_utf8_strlen (text, -1);

  g_string_append_printf (out, "| %*s%s%*s ", is_number ? padding : 0, "", text,
                          is_number ? 0 : padding, "");
}

/* Adds one column to @lines: the titles, the rule, then the rows. An empty column is left out. */
static void
append_column (const WplTable *table, guint index, const WplColumn *column, GPtrArray *lines)
{
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  gboolean is_number = column->type != WPL_COLUMN_TEXT;
  g_autofree char *rule = NULL;
  glong width = 0;

  for (guint row = 0; row + 2 < lines->len; row++)
    {
      g_ptr_array_add (texts, format_cell (&wpl_table_get_row (table, row)[index], column));
      width = MAX (width, g_utf8_strlen (texts->pdata[row], -1));
    }
  if (width == 0 && index > 0)
    return;

  width = MAX (width, MAX (3, g_utf8_strlen (_ (column->title), -1)));
  rule = g_strnfill (width, '-');
  if (is_number)
    rule[width - 1] = ':';
  append_padded (lines->pdata[0], _ (column->title), width, is_number);
  append_padded (lines->pdata[1], rule, width, is_number);
  for (guint row = 0; row < texts->len; row++)
    append_padded (lines->pdata[row + 2], texts->pdata[row], width, is_number);
}

void
wpl_table_write_markdown (const WplTable *table, guint max_rows, GString *out)
{
  guint n_columns;
  const WplColumn *columns = wpl_table_get_columns (table, &n_columns);
  guint n_rows = MIN (max_rows, wpl_table_count_rows (table));
  guint n_left_out = wpl_table_count_rows (table) - n_rows;
  g_autoptr (GPtrArray) lines = g_ptr_array_new ();

  for (guint i = 0; i < n_rows + 2; i++)
    g_ptr_array_add (lines, g_string_new (NULL));
  for (guint i = 0; i < n_columns; i++)
    if (columns[i].title != NULL)
      append_column (table, i, &columns[i], lines);

  for (guint i = 0; i < lines->len; i++)
    {
      g_autofree char *line = g_string_free (lines->pdata[i], FALSE);

      g_string_append_printf (out, "%s|\n", line);
    }
  if (n_left_out > 0)
    g_string_append_printf (out, ngettext ("\nAnd %'u more.\n", "\nAnd %'u more.\n", n_left_out),
                            n_left_out);
}
