/* The timeline from top to bottom: a heading for each process, then a row for each of its tracks.
 */

#pragma once

#include "model/wpl-trace.h"

typedef struct _WplRows WplRows;

typedef struct
{
  const WplProcess *process;
  const WplTrack *track; /* NULL in a heading */
  gint64 top;
  int height;
  int lane_height;
  guint n_lanes; /* that are shown */

  /* A folded heading hides its tracks; a folded track squeezes its lanes. */
  gboolean can_fold;
  gboolean is_folded;
} WplRow;

/* Between a row's edge and its lanes. */
#define WPL_ROW_PADDING 3

/* @trace must outlive the rows. */
WplRows *wpl_rows_new (WplTrace *trace, int lane_height);
void wpl_rows_free (WplRows *self);

/* Both of these invalidate every WplRow. */
void wpl_rows_set_lane_height (WplRows *self, int lane_height);
void wpl_rows_toggle (WplRows *self, const WplRow *row);

/* Unfolds whatever hides or squeezes @lane, and returns where its top then is. */
gint64 wpl_rows_reveal (WplRows *self, const WplLane *lane);

gint64 wpl_rows_get_height (WplRows *self);

/* NULL outside the rows. */
const WplRow *wpl_rows_find (WplRows *self, gint64 y);
const WplLane *wpl_rows_find_lane (WplRows *self, gint64 y);

static inline gint64
wpl_row_get_lane_top (const WplRow *row, guint index)
{
  return row->top + WPL_ROW_PADDING + (gint64) index * row->lane_height;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WplRows, wpl_rows_free)
