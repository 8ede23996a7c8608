#include "model/wpl-parallel.h"

#include <sched.h>

/* Memory and the serial stages cannot keep more than this busy. */
#define MAX_THREADS 8

typedef struct
{
  guint64 next;
  guint32 count;
  guint32 block;
  WplParallelFunc func;
  gpointer data;
  GCancellable *cancellable;
} Loop;

guint
wpl_parallel_count_threads (void)
{
  cpu_set_t allowed;

  /* GLib 2.74 counts the machine's processors, also those that a job scheduler has not granted. */
  if (sched_getaffinity (0, sizeof allowed, &allowed) == 0)
    return MIN (CPU_COUNT (&allowed), MAX_THREADS);
  return MIN (g_get_num_processors (), MAX_THREADS);
}

void
wpl_parallel_run (guint n_threads, GThreadFunc func, gpointer data)
{
  GThread *thread = NULL;
  GSList *threads = NULL;

  for (guint i = 1;
       i < n_threads && (thread = g_thread_try_new ("wpl-work", func, data, NULL)) != NULL; i++)
    threads = g_slist_prepend (threads, thread);
  func (data);
  for (; threads != NULL; threads = g_slist_delete_link (threads, threads))
    g_thread_join (threads->data);
}

static gpointer
take_blocks (gpointer data)
{
  Loop *loop = data;
  guint64 first;

  while ((first = __atomic_fetch_add (&loop->next, loop->block, __ATOMIC_RELAXED)) < loop->count &&
         !g_cancellable_is_cancelled (loop->cancellable))
    loop->func (loop->data, first, MIN (first + loop->block, loop->count));
  return NULL;
}

gboolean
wpl_parallel_for (
    guint32 count, guint32 block, WplParallelFunc func, gpointer data, GCancellable *cancellable)
{
  Loop loop = { 0, count, MAX (block, 1), func, data, cancellable };
  guint n_blocks = count / loop.block;
  guint n_threads = n_blocks > 1 ? wpl_parallel_count_threads () : 1;

  wpl_parallel_run (MIN (n_threads, n_blocks), take_blocks, &loop);
  return !g_cancellable_is_cancelled (cancellable);
}
