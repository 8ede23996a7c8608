#include "io/regions/wpl-python-source.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "io/regions/wpl-python-lines.h"
#include "io/wpl-region-name.h"
#include "model/wpl-error.h"

#define MAX_FILE_SIZE (32 * 1024 * 1024)

struct _WplPythonSource
{
  char *text;
  GStrv physical;
  guint n_physical;
  WplLogicalLine *logical;
  int n_logical;
};

WplPythonSource *
wpl_python_source_new (const char *text, gsize size)
{
  WplPythonSource *self = g_new0 (WplPythonSource, 1);
  GArray *logical;
  char *out;

  if (size >= 3 && memcmp (text, "\xEF\xBB\xBF", 3) == 0)
    {
      text += 3;
      size -= 3;
    }

  self->text = out = g_utf8_make_valid (text, size);
  for (const char *at = self->text; *at != '\0'; at++)
    if (*at != '\r' || at[1] != '\n')
      *out++ = *at == '\r' ? '\n' : *at;
  *out = '\0';

  self->physical = g_strsplit (self->text, "\n", -1);
  self->n_physical = g_strv_length (self->physical) - g_str_has_suffix (self->text, "\n");
  logical = wpl_python_lines_scan (self->text);
  self->n_logical = logical->len;
  self->logical = (WplLogicalLine *) (gpointer) g_array_free (logical, FALSE);
  return self;
}

WplPythonSource *
wpl_python_source_load (const char *path, GError **error)
{
  g_autofree char *text = NULL;
  GStatBuf status;
  gsize size;

  if (g_stat (path, &status) != 0)
    {
      int saved_errno = errno;

      g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (saved_errno),
                           g_strerror (saved_errno));
      return NULL;
    }
  if (!S_ISREG (status.st_mode) || status.st_size > MAX_FILE_SIZE)
    {
      g_set_error (error, WPL_ERROR, WPL_ERROR_BAD_REGION,
                   _ ("It is not a source file of at most %d MiB"), MAX_FILE_SIZE >> 20);
      return NULL;
    }
  return g_file_get_contents (path, &text, &size, error) ? wpl_python_source_new (text, size)
                                                         : NULL;
}

void
wpl_python_source_free (WplPythonSource *self)
{
  g_free (self->text);
  g_strfreev (self->physical);
  g_free (self->logical);
  g_free (self);
}

guint
wpl_python_source_count_lines (WplPythonSource *self)
{
  return self->n_physical;
}

const char *
wpl_python_source_get_line (WplPythonSource *self, guint line)
{
  return line >= 1 && line <= self->n_physical ? self->physical[line - 1] : "";
}

/* From here on, plain ints are indexes of logical lines, and -1 is none. */

static int
first_reaching (WplPythonSource *self, guint line)
{
  int index = 0;

  while (index < self->n_logical && self->logical[index].last < line)
    index++;
  return index;
}

static int
find_header (WplPythonSource *self, int index)
{
  guint indent = self->logical[index].indent;

  while (index >= 0 && self->logical[index].indent >= indent)
    index--;
  return index;
}

static int
find_body_end (WplPythonSource *self, int header)
{
  int end = header;

  while (end + 1 < self->n_logical && self->logical[end + 1].indent > self->logical[header].indent)
    end++;
  return end;
}

static gboolean
is_kind (WplPythonSource *self, int index, WplLineKind kind)
{
  return index >= 0 && index < self->n_logical && self->logical[index].kind == kind;
}

static gboolean
is_case (WplPythonSource *self, int index)
{
  return is_kind (self, find_header (self, index), WPL_LINE_MATCH);
}

static gboolean
is_docstring (WplPythonSource *self, int index)
{
  return is_kind (self, index, WPL_LINE_STRING) &&
         (index == 0 ||
          (find_header (self, index) == index - 1 &&
           (is_kind (self, index - 1, WPL_LINE_DEF) || is_kind (self, index - 1, WPL_LINE_CLASS))));
}

/* FALSE if the selection is a function whose body shares the line of its `def`. */
static gboolean
enter_body (WplPythonSource *self, int *first, int *last)
{
  int header = *first;
  int end;

  while (is_kind (self, header, WPL_LINE_DECORATOR) && header + 1 < self->n_logical)
    header++;
  end = find_body_end (self, header);
  if (*last > end || !(is_kind (self, header, WPL_LINE_DEF) ||
                       is_kind (self, header, WPL_LINE_CLAUSE) || is_case (self, header)))
    return TRUE;
  if (end == header)
    return !is_kind (self, header, WPL_LINE_DEF);

  *first = header + 1;
  if (*last <= header)
    *last = end;
  return TRUE;
}

static void
widen_to_statements (WplPythonSource *self, int *first, int *last)
{
  guint indent = G_MAXUINT;

  for (int i = *first; i <= *last; i++)
    indent = MIN (indent, self->logical[i].indent);
  while (*first > 0 &&
         (self->logical[*first].indent > indent || is_kind (self, *first, WPL_LINE_CLAUSE) ||
          is_kind (self, *first - 1, WPL_LINE_DECORATOR)))
    --*first;

  if (is_case (self, *first))
    {
      *first = find_header (self, *first);
      indent = self->logical[*first].indent;
    }

  while (
      *last + 1 < self->n_logical &&
      (self->logical[*last + 1].indent > indent || is_kind (self, *last, WPL_LINE_DECORATOR) ||
       (self->logical[*last + 1].indent == indent && is_kind (self, *last + 1, WPL_LINE_CLAUSE))))
    ++*last;
}

gboolean
wpl_python_source_snap (WplPythonSource *self, WplLines *lines, GError **error)
{
  int first = first_reaching (self, lines->first);
  int last = first - 1;

  if (lines->last > self->n_physical)
    {
      g_set_error (
          error, WPL_ERROR, WPL_ERROR_BAD_REGION,
          ngettext ("The file has only %u line", "The file has only %u lines", self->n_physical),
          self->n_physical);
      return FALSE;
    }

  while (last + 1 < self->n_logical && self->logical[last + 1].first <= lines->last)
    last++;
  if (first <= last && !enter_body (self, &first, &last))
    {
      g_set_error_literal (
          error, WPL_ERROR, WPL_ERROR_BAD_REGION,
          _ ("The function’s body is on the line of its “def”; put it on a line of its own"));
      return FALSE;
    }
  if (first <= last)
    widen_to_statements (self, &first, &last);
  while (first <= last && (is_docstring (self, first) || is_kind (self, first, WPL_LINE_FUTURE)))
    first++;

  if (first > last)
    {
      g_set_error_literal (error, WPL_ERROR, WPL_ERROR_BAD_REGION,
                           _ ("These lines hold no code that runs"));
      return FALSE;
    }
  *lines = (WplLines){ self->logical[first].first, self->logical[last].last };
  return TRUE;
}

char *
wpl_python_source_dup_function (WplPythonSource *self, guint line)
{
  for (int index = first_reaching (self, line);
       index < self->n_logical && (index = find_header (self, index)) >= 0;)
    if (is_kind (self, index, WPL_LINE_DEF))
      return g_strndup (self->logical[index].name, self->logical[index].name_length);
  return g_strdup (WPL_MODULE_LEVEL);
}
