#include "io/wpl-pipeline.h"

#include "model/wpl-parallel.h"

typedef struct
{
  const WplPipeline *pipeline;
  GCancellable *cancellable;
  GMutex mutex;
  GCond changed;
  GError *error;
  int next_thread;

  /* n_drained <= n_taken <= n_filled, counted since the start */
  guint64 n_filled;
  guint64 n_taken;
  guint64 n_drained;
  gboolean *is_transformed;
  gboolean is_filling;
  gboolean is_draining;
  gboolean is_exhausted;
} Run;

static void
fill (Run *run, GError **error)
{
  guint slot = run->n_filled % run->pipeline->n_slots;
  gboolean is_last = FALSE;

  run->is_filling = TRUE;
  g_mutex_unlock (&run->mutex);
  run->pipeline->fill (run->pipeline->data, slot, &is_last, error);
  g_mutex_lock (&run->mutex);
  run->is_filling = FALSE;
  run->is_exhausted = is_last;
  run->n_filled++;
}

static void
transform (Run *run, guint thread)
{
  guint slot = run->n_taken++ % run->pipeline->n_slots;

  g_mutex_unlock (&run->mutex);
  run->pipeline->transform (run->pipeline->data, slot, thread);
  g_mutex_lock (&run->mutex);
  run->is_transformed[slot] = TRUE;
}

static void
drain (Run *run, guint thread, GError **error)
{
  guint slot = run->n_drained % run->pipeline->n_slots;

  run->is_draining = TRUE;
  g_mutex_unlock (&run->mutex);
  if (!g_cancellable_set_error_if_cancelled (run->cancellable, error))
    run->pipeline->drain (run->pipeline->data, slot, thread, error);
  g_mutex_lock (&run->mutex);
  run->is_draining = FALSE;
  run->is_transformed[slot] = FALSE;
  run->n_drained++;
}

/* One slot in stock for each thread keeps them all busy while another is being filled, as by
 * inflating. More would only fall out of the cache. */
static gboolean
should_fill (const Run *run)
{
  return !run->is_filling && !run->is_exhausted &&
         run->n_filled - run->n_drained < run->pipeline->n_slots &&
         run->n_filled - run->n_taken < run->pipeline->n_threads;
}

static gpointer
work (gpointer data)
{
  Run *run = data;
  guint n_slots = run->pipeline->n_slots;
  guint thread = g_atomic_int_add (&run->next_thread, 1);

  g_mutex_lock (&run->mutex);
  while (run->error == NULL && !(run->is_exhausted && run->n_drained == run->n_filled))
    {
      g_autoptr (GError) error = NULL;

      if (!run->is_draining && run->is_transformed[run->n_drained % n_slots])
        drain (run, thread, &error);
      else if (should_fill (run))
        fill (run, &error);
      else if (run->n_taken < run->n_filled)
        transform (run, thread);
      else
        {
          g_cond_wait (&run->changed, &run->mutex);
          continue;
        }

      if (run->error == NULL)
        run->error = g_steal_pointer (&error);
      g_cond_broadcast (&run->changed);
    }
  g_mutex_unlock (&run->mutex);
  return NULL;
}

gboolean
wpl_pipeline_run (const WplPipeline *pipeline, GCancellable *cancellable, GError **error)
{
  g_autofree gboolean *is_transformed = g_new0 (gboolean, pipeline->n_slots);
  Run run = { .pipeline = pipeline, .cancellable = cancellable, .is_transformed = is_transformed };

  g_mutex_init (&run.mutex);
  g_cond_init (&run.changed);

  wpl_parallel_run (pipeline->n_threads, work, &run);

  g_mutex_clear (&run.mutex);
  g_cond_clear (&run.changed);
  if (run.error == NULL)
    return TRUE;
  g_propagate_error (error, run.error);
  return FALSE;
}
