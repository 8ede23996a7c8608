/* Cancels the load of a trace at moments spread over its length, and prints the longest time in
 * seconds that it then took to return, its memory freed. */

#include <stdio.h>

#include "io/wpl-load.h"

#define N_MOMENTS 24

typedef struct
{
  GCancellable *cancellable;
  gulong delay;
  gint64 time;
} Canceller;

static gpointer
cancel_later (gpointer data)
{
  Canceller *canceller = data;

  g_usleep (canceller->delay);
  canceller->time = g_get_monotonic_time ();
  g_cancellable_cancel (canceller->cancellable);
  return NULL;
}

/* Returns when the load did. */
static gint64
load (const char *path, GCancellable *cancellable)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WplTrace) trace = wpl_load (path, NULL, cancellable, &error);

  if (trace == NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      g_printerr ("%s\n", error->message);
      exit (1);
    }
  return g_get_monotonic_time ();
}

int
main (int argc, char **argv)
{
  gint64 start = g_get_monotonic_time ();
  gint64 length = argc == 2 ? load (argv[1], NULL) - start : 0;
  gint64 longest = 0;

  for (int moment = 1; argc == 2 && moment <= N_MOMENTS; moment++)
    {
      g_autoptr (GCancellable) cancellable = g_cancellable_new ();
      Canceller canceller = { cancellable, length * moment / N_MOMENTS };
      GThread *thread = g_thread_new ("canceller", cancel_later, &canceller);
      gint64 end = load (argv[1], cancellable);

      g_thread_join (thread);
      longest = MAX (longest, end - canceller.time);
    }
  printf ("%f\n", (double) longest / G_USEC_PER_SEC);
  return argc != 2;
}
