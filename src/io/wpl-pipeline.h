/* Runs three stages over a ring of slots, on several threads. Filling and draining each happen one
 * slot at a time and in order; transforming happens on all threads at once. A thread takes
 * whichever stage has work, so the cores stay busy however the costs are spread. */

#pragma once

#include <gio/gio.h>

typedef struct
{
  guint n_threads; /* the calling thread included */
  guint n_slots;
  gpointer data;

  /* Sets *@is_last on the last slot. */
  gboolean (*fill) (gpointer data, guint slot, gboolean *is_last, GError **error);
  void (*transform) (gpointer data, guint slot, guint thread);
  gboolean (*drain) (gpointer data, guint slot, guint thread, GError **error);
} WplPipeline;

gboolean wpl_pipeline_run (const WplPipeline *pipeline, GCancellable *cancellable, GError **error);
