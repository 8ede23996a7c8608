#pragma once

#include <glib.h>

typedef struct __attribute__ ((packed, aligned (4)))
{
  gint64 key;
  guint32 value;
} WplSortItem;

/* A stable sort by key. It takes linear time on a few sorted runs, which is what profilers write.
 */
void wpl_sort (WplSortItem *items, gsize count);

/* How many of the sorted @items have a key below @key. */
gsize wpl_sort_count_below (const WplSortItem *items, gsize count, gint64 key);
