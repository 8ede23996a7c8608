/* Moves the columns into the trace's order. Each is written over one whose content is no longer
 * needed, since fresh memory costs more than the move. */

#include "model/wpl-builder-private.h"

#include "model/wpl-large.h"

typedef struct
{
  WplSortItem *sorted;
  const WplSliceId *place;
  gconstpointer from;
  gpointer to;
} Move;

/* A column that is still in the order of arrival. */
#define DEFINE_GATHER(name, type)                                                        \
  static void name (gpointer data, guint32 first, guint32 end)                           \
  {                                                                                      \
    const Move move = *(const Move *) data;                                              \
    const type *from = move.from;                                                        \
                                                                                         \
    for (guint32 i = first; i < end; i++)                                                \
      {                                                                                  \
        __builtin_prefetch (from + move.sorted[MIN (i + WPL_LOOKAHEAD, end - 1)].value); \
        ((type *) move.to)[move.place[i]] = from[move.sorted[i].value];                  \
      }                                                                                  \
  }

DEFINE_GATHER (gather_8, guint8)
DEFINE_GATHER (gather_32, guint32)
DEFINE_GATHER (gather_64, guint64)

static void
place_starts (gpointer data, guint32 first, guint32 end)
{
  const Move move = *(const Move *) data;

  for (guint32 i = first; i < end; i++)
    ((gint64 *) move.to)[move.place[i]] = ((const gint64 *) move.from)[i];
}

static void
place_keys (gpointer data, guint32 first, guint32 end)
{
  const Move move = *(const Move *) data;

  for (guint32 i = first; i < end; i++)
    ((gint64 *) move.to)[move.place[i]] = move.sorted[i].key;
}

static void
place_parents (gpointer data, guint32 first, guint32 end)
{
  const Move move = *(const Move *) data;
  const WplSliceId *parent = move.from;

  for (guint32 i = first; i < end; i++)
    ((WplSliceId *) move.to)[move.place[i]] =
        parent[i] != WPL_NO_SLICE ? move.place[parent[i]] : WPL_NO_SLICE;
}

/* Writes *@column into *@spare, and swaps the two. */
static void
move_column (WplBuilder *self, WplParallelFunc func, gpointer column, gpointer spare)
{
  Move move = { self->sorted, self->by_time };

  memcpy (&move.from, column, sizeof move.from);
  memcpy (&move.to, spare, sizeof move.to);
  wpl_parallel_for (self->trace->slices.count, WPL_PARALLEL_ROWS, func, &move, self->cancellable);
  memcpy (column, &move.to, sizeof move.to);
  memcpy (spare, &move.from, sizeof move.from);
}

gboolean
wpl_builder_place (WplBuilder *self)
{
  WplSlices *slices = &self->trace->slices;
  g_autofree guint8 *bytes = wpl_large_new (guint8, slices->count);

  /* The durations come from the keys, so their column can serve as the spare until then. */
  move_column (self, place_starts, &slices->start, &slices->duration);
  move_column (self, gather_64, &self->correlation, &slices->duration);
  wpl_parallel_for (slices->count, WPL_PARALLEL_ROWS, place_keys,
                    &(Move){ self->sorted, self->by_time, NULL, slices->duration },
                    self->cancellable);

  slices->cause = wpl_large_new (WplSliceId, slices->count);
  move_column (self, place_parents, &slices->parent, &slices->cause);
  move_column (self, gather_32, &slices->label, &slices->cause);
  move_column (self, gather_32, &slices->args, &slices->cause);
  move_column (self, gather_8, &slices->flags, &bytes);
  return !g_cancellable_is_cancelled (self->cancellable);
}
