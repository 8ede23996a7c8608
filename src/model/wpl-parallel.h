/* Spreads a loop over the cores. */

#pragma once

#include <gio/gio.h>

typedef void (*WplParallelFunc) (gpointer data, guint32 first, guint32 end);

/* Rows enough to be worth a thread, and few enough to be done in a millisecond or so. */
#define WPL_PARALLEL_ROWS (1 << 16)

/* Calls @func for each @block of the numbers below @count, in no order. If cancelled, it leaves the
 * rest out and returns FALSE. */
gboolean wpl_parallel_for (
    guint32 count, guint32 block, WplParallelFunc func, gpointer data, GCancellable *cancellable);

/* How many threads are worth using. */
guint wpl_parallel_count_threads (void);

/* Runs @func on @n_threads threads, the caller's among them, and waits for all. */
void wpl_parallel_run (guint n_threads, GThreadFunc func, gpointer data);

/* For a long loop on one thread: it looks only at every WPL_PARALLEL_ROWS steps. */
static inline gboolean
wpl_is_cancelled_at (GCancellable *cancellable, gsize step)
{
  return G_UNLIKELY (step % WPL_PARALLEL_ROWS == 0) && g_cancellable_is_cancelled (cancellable);
}
