/* How far a load has come. The loading threads write it and any other thread may poll it. */

#pragma once

#include <glib.h>

typedef struct
{
  int per_mille; /* negative while the size is unknown */
} WplProgress;

static inline void
wpl_progress_set (WplProgress *self, guint64 done, guint64 total)
{
  if (self != NULL)
    g_atomic_int_set (&self->per_mille, total == 0 ? -1 : (int) (MIN (done, total) * 1000 / total));
}

static inline double
wpl_progress_get_fraction (WplProgress *self)
{
  return g_atomic_int_get (&self->per_mille) / 1000.0;
}
