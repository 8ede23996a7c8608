#include "model/wpl-sort.h"

#include <string.h>

#define INSERTION_LIMIT 24

static void
insertion_sort (WplSortItem *items, gsize count)
{
  for (gsize i = 1; i < count; i++)
    {
      WplSortItem item = items[i];
      gsize at = i;

      for (; at > 0 && items[at - 1].key > item.key; at--)
        items[at] = items[at - 1];
      items[at] = item;
    }
}

gsize
wpl_sort_count_below (const WplSortItem *items, gsize count, gint64 key)
{
  gsize low = 0;

  while (low < count)
    {
      gsize middle = low + (count - low) / 2;

      if (items[middle].key < key)
        low = middle + 1;
      else
        count = middle;
    }
  return low;
}

static void
merge_sort (WplSortItem *items, gsize count, WplSortItem *spare)
{
  WplSortItem *right = items + count / 2;
  const WplSortItem *right_end = items + count;
  const WplSortItem *left = spare;
  const WplSortItem *left_end;
  WplSortItem *out;

  if (count <= INSERTION_LIMIT)
    {
      insertion_sort (items, count);
      return;
    }

  merge_sort (items, count / 2, spare);
  merge_sort (right, count - count / 2, spare);
  if (right[-1].key <= right[0].key)
    return;

  /* Only the part of the left half that overlaps the right one has to move. */
  out = items + wpl_sort_count_below (items, count / 2, right[0].key + 1);
  left_end = spare + (right - out);
  memcpy (spare, out, (right - out) * sizeof *out);

  while (left < left_end && right < right_end)
    {
      gboolean take_right = right->key < left->key;

      *out++ = *(take_right ? right : left);
      right += take_right;
      left += !take_right;
    }
  memcpy (out, left, (left_end - left) * sizeof *out);
}

void
wpl_sort (WplSortItem *items, gsize count)
{
  g_autofree WplSortItem *spare = NULL;

  if (count <= INSERTION_LIMIT)
    {
      insertion_sort (items, count);
      return;
    }
  spare = g_new (WplSortItem, count / 2);
  merge_sort (items, count, spare);
}
