/* Which slices of a trace get written, in what order, and with what times. */

#pragma once

#include <gio/gio.h>

#include "model/wpl-trace.h"

typedef struct _WplJsonPlan WplJsonPlan;

/* @range is NULL for the whole trace. NULL if cancelled. */
WplJsonPlan *wpl_json_plan_new (WplTrace *trace, const WplRange *range, GCancellable *cancellable);
void wpl_json_plan_free (WplJsonPlan *self);

gboolean wpl_json_plan_keeps (WplJsonPlan *self, WplSliceId slice);

/* The slices of @track that are kept: by time, and the outer before the inner. */
const WplSliceId *wpl_json_plan_get_slices (WplJsonPlan *self, guint track, guint32 *count);

/* A kept slice's start and end, after cropping. */
WplRange wpl_json_plan_get_times (WplJsonPlan *self, guint track, WplSliceId slice);

/* A flow event names no slice, only a time. This moves *@time on to the first moment at which
 * @slice is the innermost of its track, and returns FALSE if there is none. */
gboolean
wpl_json_plan_find_exposed (WplJsonPlan *self, guint track, WplSliceId slice, gint64 *time);

/* Whether @slice is the outermost of those that start with it. */
gboolean wpl_json_plan_starts_first (WplJsonPlan *self, guint track, WplSliceId slice);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WplJsonPlan, wpl_json_plan_free)
