/* A Python file, as far as regions care: its lines, and which of them form whole statements. */

#pragma once

#include <glib.h>

typedef struct _WplPythonSource WplPythonSource;

typedef struct
{
  guint first;
  guint last;
} WplLines;

WplPythonSource *wpl_python_source_new (const char *text, gsize size);
WplPythonSource *wpl_python_source_load (const char *path, GError **error);
void wpl_python_source_free (WplPythonSource *self);

guint wpl_python_source_count_lines (WplPythonSource *self);

/* Without its line end; "" beyond the file. */
const char *wpl_python_source_get_line (WplPythonSource *self, guint line);

/* Changes @lines to the whole statements of one block that they touch. A selection that starts on
 * a `def` or an `else` and stays inside it means its body. Docstrings are left out. */
gboolean wpl_python_source_snap (WplPythonSource *self, WplLines *lines, GError **error);

/* The bare name of the innermost function around @line, or "<module>". */
char *wpl_python_source_dup_function (WplPythonSource *self, guint line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WplPythonSource, wpl_python_source_free)
