#include "model/wpl-sort.h"

#include <string.h>

#include "model/wpl-large.h"
#include "model/wpl-parallel.h"

#define INSERTION_LIMIT 24
#define LEAST_FOR_RADIX 256
#define RADIX_BITS 11
#define N_PROBES 64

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
merge_sort (WplSortItem *items, gsize count, WplSortItem *spare, GCancellable *cancellable)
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

  if (count > WPL_PARALLEL_ROWS && g_cancellable_is_cancelled (cancellable))
    return;

  merge_sort (items, count / 2, spare, cancellable);
  merge_sort (right, count - count / 2, spare, cancellable);
  if (right[-1].key <= right[0].key ||
      (count > WPL_PARALLEL_ROWS && g_cancellable_is_cancelled (cancellable)))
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

/* Merging pays for disorder over long distances, so that is what is sampled. */
static gboolean
is_scrambled (const WplSortItem *items, gsize count)
{
  gsize stride = count / (N_PROBES + 1);
  guint n_descents = 0;

  for (gsize i = 0; i < N_PROBES; i++)
    n_descents += items[i * stride].key > items[(i + 1) * stride].key;
  return n_descents > N_PROBES / 4;
}

static void
sort_with_spare (WplSortItem *items, gsize count, WplSortItem *spare, GCancellable *cancellable);

/* Deals the items into buckets by the highest bits in which their keys differ. The buckets then fit
 * the cache, however many items there are. */
static void
radix_sort (WplSortItem *items, gsize count, WplSortItem *spare, GCancellable *cancellable)
{
  guint bucket_bits = MIN (RADIX_BITS, g_bit_storage (count) - 3);
  g_autofree guint32 *next = g_new0 (guint32, (1 << bucket_bits) + 1);
  gint64 least = G_MAXINT64, most = G_MININT64;
  guint shift, n_bits;

  for (gsize i = 0; i < count; i++)
    {
      least = MIN (least, items[i].key);
      most = MAX (most, items[i].key);
    }
  n_bits = g_bit_storage ((guint64) most - least);
  shift = n_bits > bucket_bits ? n_bits - bucket_bits : 0;

  for (gsize i = 0; i < count; i++)
    next[(((guint64) items[i].key - least) >> shift) + 1]++;
  for (guint bucket = 0; bucket < 1u << bucket_bits; bucket++)
    next[bucket + 1] += next[bucket];
  for (gsize i = 0; i < count; i++)
    {
      if (wpl_is_cancelled_at (cancellable, i))
        return;
      spare[next[((guint64) items[i].key - least) >> shift]++] = items[i];
    }

  for (guint32 bucket = 0, first = 0; first < count && !g_cancellable_is_cancelled (cancellable);
       first = next[bucket++])
    {
      memcpy (items + first, spare + first, (next[bucket] - first) * sizeof *items);
      sort_with_spare (items + first, next[bucket] - first, spare + first, cancellable);
    }
}

static void
sort_with_spare (WplSortItem *items, gsize count, WplSortItem *spare, GCancellable *cancellable)
{
  if (count >= LEAST_FOR_RADIX && is_scrambled (items, count))
    radix_sort (items, count, spare, cancellable);
  else
    merge_sort (items, count, spare, cancellable);
}

gboolean
wpl_sort_until_cancelled (WplSortItem *items, gsize count, GCancellable *cancellable)
{
  g_autofree WplSortItem *spare = NULL;

  if (count <= INSERTION_LIMIT)
    {
      insertion_sort (items, count);
      return TRUE;
    }
  spare = wpl_large_new (WplSortItem, count);
  sort_with_spare (items, count, spare, cancellable);
  return !g_cancellable_is_cancelled (cancellable);
}

void
wpl_sort (WplSortItem *items, gsize count)
{
  wpl_sort_until_cancelled (items, count, NULL);
}
