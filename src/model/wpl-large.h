/* Arrays that may be very large. They are freed with g_free(). */

#pragma once

#include <glib.h>

/* Like g_realloc_n(), but asks for huge pages from a few megabytes on. Those spare a large trace
 * most of its page faults, and random access most of its address translations. */
gpointer wpl_large_realloc (gpointer array, gsize count, gsize item_size);

#define wpl_large_new(type, count) ((type *) wpl_large_realloc (NULL, (count), sizeof (type)))
#define wpl_large_renew(type, array, count) \
  ((type *) wpl_large_realloc ((array), (count), sizeof (type)))

/* How many steps ahead a loop prefetches what it will reach through an index. */
#define WPL_LOOKAHEAD 24
