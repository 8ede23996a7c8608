/* How far a load has come. The loading threads write it and any other thread may poll it. */

#pragma once

#include <glib.h>

#define WPL_PROGRESS_STEP (1.0 / (1 << 20))

typedef struct
{
  int steps; /* negative while the size is unknown */
} WplProgress;

static inline void
wpl_progress_set (WplProgress *self, guint64 done, guint64 total)
{
  if (self != NULL)
    g_atomic_int_set (
        &self->steps,
        total == 0 ? -1 : (int) ((double) MIN (done, total) / (double) total / WPL_PROGRESS_STEP));
}

static inline double
wpl_progress_get_fraction (WplProgress *self)
{
  return g_atomic_int_get (&self->steps) * WPL_PROGRESS_STEP;
}
