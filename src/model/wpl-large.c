#include "model/wpl-large.h"

#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE_SIZE ((gsize) 2 * 1024 * 1024)
#define MALLOC_OVERHEAD 64

gpointer
wpl_large_realloc (gpointer array, gsize count, gsize item_size)
{
  gsize size, offset;

  if (!g_size_checked_mul (&size, count, item_size) || size < 2 * HUGE_PAGE_SIZE)
    return g_realloc_n (array, count, item_size);

  /* Linux aligns a mapping of whole huge pages, so that they survive its next move. The advice has
   * to cover all of malloc's mapping, or that would be split and could no longer be moved. */
  size = (size + MALLOC_OVERHEAD + HUGE_PAGE_SIZE - 1) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE -
         MALLOC_OVERHEAD;
  array = g_realloc (array, size);
  offset = GPOINTER_TO_SIZE (array) % (gsize) getpagesize ();
  madvise ((char *) array - offset, size + offset, MADV_HUGEPAGE);
  return array;
}
