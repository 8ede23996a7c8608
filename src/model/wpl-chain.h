/* Walks from a slice to what led to it: kernel, launch, operator, region; and from the backward
 * pass to the forward one. */

#pragma once

#include "model/wpl-slices.h"

/* Start with the slice, and the rest zero. */
typedef struct
{
  WplSliceId slice;
  guint n_jumps;
} WplChain;

/* FALSE at the end of the chain. */
static inline gboolean
wpl_chain_step (WplChain *self, const WplSlices *slices)
{
  /* Real chains jump a few times at most, but a trace's flows can say anything, such as a loop. */
  const guint max_jumps = 8;

  if (slices->cause[self->slice] != WPL_NO_SLICE && self->n_jumps++ < max_jumps)
    self->slice = slices->cause[self->slice];
  else
    self->slice = slices->parent[self->slice];
  return self->slice != WPL_NO_SLICE;
}
