/* Splits Python source into logical lines. That is all the structure that regions need, and it
 * takes no Python to find: opening a workspace runs none of its code. */

#pragma once

#include <glib.h>

typedef enum
{
  WPL_LINE_STATEMENT,
  WPL_LINE_DECORATOR,
  WPL_LINE_DEF,
  WPL_LINE_CLASS,
  WPL_LINE_CLAUSE, /* elif, else, except or finally: it continues the statement before it */
  WPL_LINE_MATCH,
  WPL_LINE_STRING, /* nothing but string literals */
  WPL_LINE_FUTURE, /* from __future__ import */
} WplLineKind;

typedef struct
{
  guint first; /* physical lines, from 1 */
  guint last;
  guint indent;
  WplLineKind kind;
  const char *name; /* of a def, within the text; not terminated */
  gsize name_length;
} WplLogicalLine;

/* @text has "\n" line ends. */
GArray *wpl_python_lines_scan (const char *text);
