/* Charges GPU work to the stretch of host time that caused it. */

#pragma once

#include "model/wpl-trace.h"

typedef struct _WplAttribution WplAttribution;

typedef enum
{
  /* Work launched by the thread, or by autograd's threads while it waits in backward(). */
  WPL_CHARGE_LAUNCHED,
  /* Work of the backward pass, charged to the forward operator that made it necessary. */
  WPL_CHARGE_BACKWARD,
  WPL_N_CHARGES,
} WplCharge;

WplAttribution *wpl_attribution_new (WplTrace *trace);
void wpl_attribution_free (WplAttribution *self);

/* The GPU time charged to @track from @range's start up to, but not at, its end. */
gint64 wpl_attribution_sum (WplAttribution *self, WplCharge charge, guint track, WplRange range);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WplAttribution, wpl_attribution_free)
