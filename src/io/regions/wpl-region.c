#include "io/regions/wpl-region.h"

#include <string.h>

#include "io/wpl-region-name.h"

WplRegion *
wpl_region_copy (const WplRegion *self)
{
  WplRegion copy = { g_strdup (self->id), g_strdup (self->path),       g_strdup (self->function),
                     self->lines,         g_strdup (self->first_text), g_strdup (self->last_text),
                     self->is_lost };

  return g_memdup2 (&copy, sizeof copy);
}

void
wpl_region_free (WplRegion *self)
{
  g_free (self->id);
  g_free (self->path);
  g_free (self->function);
  g_free (self->first_text);
  g_free (self->last_text);
  g_free (self);
}

static void
replace_string (char **string, char *replacement)
{
  g_free (*string);
  *string = replacement;
}

void
wpl_region_place (WplRegion *self, WplPythonSource *source, WplLines lines)
{
  self->lines = lines;
  self->is_lost = FALSE;
  replace_string (&self->function, wpl_python_source_dup_function (source, lines.first));
  replace_string (&self->first_text, g_strdup (wpl_python_source_get_line (source, lines.first)));
  replace_string (&self->last_text, g_strdup (wpl_python_source_get_line (source, lines.last)));
}

/* Indentation does not count, since wrapping code in a block leaves it the same code. */
static gboolean
line_is (WplPythonSource *source, guint line, const char *text)
{
  g_autofree char *found = g_strstrip (g_strdup (wpl_python_source_get_line (source, line)));
  g_autofree char *wanted = text != NULL ? g_strstrip (g_strdup (text)) : NULL;

  return wanted == NULL || g_str_equal (found, wanted);
}

static gboolean
is_in_own_function (const WplRegion *self, WplPythonSource *source, guint line)
{
  g_autofree char *function = wpl_python_source_dup_function (source, line);

  return g_str_equal (function, self->function);
}

/* The one line from @first to @last with @text in the region's function; 0 for none or several. */
static guint
find_only (
    const WplRegion *self, WplPythonSource *source, guint first, guint last, const char *text)
{
  guint found = 0;

  for (guint line = first; text != NULL && line <= last; line++)
    if (line_is (source, line, text) && is_in_own_function (self, source, line))
      {
        if (found != 0)
          return 0;
        found = line;
      }
  return found;
}

static gboolean
search (const WplRegion *self, WplPythonSource *source, WplLines *lines)
{
  guint n_lines = wpl_python_source_count_lines (source);
  guint extent = self->lines.last - self->lines.first;
  guint n_whole = 0;

  /* Most edits only move the region as a whole. */
  for (guint line = 1; self->first_text != NULL && line + extent <= n_lines && n_whole < 2; line++)
    if (line_is (source, line, self->first_text) &&
        line_is (source, line + extent, self->last_text) && is_in_own_function (self, source, line))
      {
        *lines = (WplLines){ line, line + extent };
        n_whole++;
      }
  if (n_whole > 0 || extent == 0)
    return n_whole == 1;

  lines->first = find_only (self, source, 1, n_lines, self->first_text);
  lines->last =
      lines->first != 0 ? find_only (self, source, lines->first + 1, n_lines, self->last_text) : 0;
  return lines->last != 0;
}

void
wpl_region_locate (WplRegion *self, WplPythonSource *source)
{
  WplLines lines = self->lines;
  gboolean is_in_place;

  self->is_lost = TRUE;
  if (source == NULL)
    return;

  is_in_place = line_is (source, lines.first, self->first_text) &&
                line_is (source, lines.last, self->last_text);
  /* The same text under another name is a renamed function, unless its own still has it. */
  if ((!is_in_place || !is_in_own_function (self, source, lines.first)) &&
      !search (self, source, &lines))
    {
      if (!is_in_place)
        return;
      lines = self->lines;
    }

  if (wpl_python_source_snap (source, &lines, NULL))
    wpl_region_place (self, source, lines);
}

char *
wpl_region_dup_name (const WplRegion *self)
{
  return wpl_region_name_format (self->function, self->lines.first, self->lines.last);
}
