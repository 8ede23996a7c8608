/* Lines of a Python file that are timed when it is recorded. */

#pragma once

#include "io/regions/wpl-python-source.h"

typedef struct
{
  char *id; /* survives edits */
  char *path;
  char *function;
  WplLines lines;
  char *first_text; /* NULL in configs that do not store it */
  char *last_text;
  gboolean is_lost; /* the file no longer has these lines; `lines` is where they last were */
} WplRegion;

WplRegion *wpl_region_copy (const WplRegion *self);
void wpl_region_free (WplRegion *self);

/* Puts the region on @lines, which must be whole statements of @source. */
void wpl_region_place (WplRegion *self, WplPythonSource *source, WplLines lines);

/* Follows edits by the text of the first and last line. Where that is gone or ambiguous, or @source
 * is NULL, the region is lost: it is never moved to lines that only might be its own. */
void wpl_region_locate (WplRegion *self, WplPythonSource *source);

char *wpl_region_dup_name (const WplRegion *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WplRegion, wpl_region_free)
