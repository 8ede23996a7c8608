#pragma once

#include <gio/gio.h>

typedef struct __attribute__ ((packed, aligned (4)))
{
  gint64 key;
  guint32 value;
} WplSortItem;

/* A stable sort by key. It takes linear time on a few sorted runs, which is what profilers write,
 * and on thorough disorder. */
void wpl_sort (WplSortItem *items, gsize count);

/* If cancelled, it returns FALSE and leaves rubbish in @items. */
gboolean wpl_sort_until_cancelled (WplSortItem *items, gsize count, GCancellable *cancellable);

/* How many of the sorted @items have a key below @key. */
gsize wpl_sort_count_below (const WplSortItem *items, gsize count, gint64 key);
