#include "io/json/wpl-json-pairs.h"

#include "model/wpl-large.h"
#include "model/wpl-parallel.h"
#include "model/wpl-sort.h"

/* How far below the top of its stack an end looks for a begin of its name. */
#define MAX_NAME_SEARCH 64
#define MAX_KEY_SEARCH 256

struct _WplJsonPairs
{
  WplBuilder *builder;
  WplJsonHalf *halves;
  gsize n_halves;
  gsize capacity;
  GByteArray *merged;
};

WplJsonPairs *
wpl_json_pairs_new (WplBuilder *builder)
{
  WplJsonPairs *self = g_new0 (WplJsonPairs, 1);

  self->builder = builder;

  self->merged = g_byte_array_new ();
  return self;
}

void
wpl_json_pairs_free (WplJsonPairs *self)
{
  g_free (self->halves);
  g_byte_array_unref (self->merged);
  g_free (self);
}

void
wpl_json_pairs_add (WplJsonPairs *self, const WplJsonHalf *half)
{
  if (G_UNLIKELY (self->n_halves == self->capacity))
    {
      self->capacity = MAX (256, 2 * self->capacity);
      self->halves = wpl_large_renew (WplJsonHalf, self->halves, self->capacity);
    }
  self->halves[self->n_halves++] = *half;
}

/* The end's value wins where both have a key. */
static guint32
merge_args (WplJsonPairs *self, guint32 begin_offset, guint32 end_offset)
{
  const guint8 *begin = wpl_builder_get_args (self->builder, begin_offset);
  const guint8 *end = wpl_builder_get_args (self->builder, end_offset);
  WplArg arg, later;

  if (begin_offset == 0 || end_offset == 0)
    return MAX (begin_offset, end_offset);

  g_byte_array_set_size (self->merged, 0);
  for (guint i = 0; wpl_args_next (&begin, &arg); i++)
    if (i >= MAX_KEY_SEARCH || !wpl_args_find (end, arg.key, &later))
      wpl_args_append (self->merged, &arg);
  while (wpl_args_next (&end, &arg))
    wpl_args_append (self->merged, &arg);
  wpl_args_finish (self->merged);
  return wpl_builder_add_args (self->builder, self->merged->data, self->merged->len);
}

static WplJsonHalf *
pop_begin (GPtrArray *stack, WplStringId name)
{
  guint top = stack->len - 1;

  for (guint depth = 0; name != WPL_EMPTY_STRING && depth < MIN (stack->len, MAX_NAME_SEARCH);
       depth++)
    if (((WplJsonHalf *) stack->pdata[top - depth])->name == name)
      return g_ptr_array_remove_index (stack, top - depth);
  return g_ptr_array_remove_index (stack, top);
}

static void
close_slice (WplJsonPairs *self, WplSliceRow *begin, const WplSliceRow *end)
{
  begin->duration = end->start - begin->start;
  begin->args = merge_args (self, begin->args, end->args);
  if (end->correlation != 0)
    begin->correlation = end->correlation;
}

/* By stack, and then by time. */
static gboolean
sort_halves (WplJsonPairs *self, WplSortItem *order, GCancellable *cancellable)
{
  for (guint i = 0; i < self->n_halves; i++)
    {
      if (wpl_is_cancelled_at (cancellable, i))
        return FALSE;
      order[i] = (WplSortItem){ self->halves[i].row.start, i };
    }
  if (!wpl_sort_until_cancelled (order, self->n_halves, cancellable))
    return FALSE;

  for (guint i = 0; i < self->n_halves; i++)
    {
      if (wpl_is_cancelled_at (cancellable, i))
        return FALSE;
      order[i].key = (gint64) self->halves[order[i].value].stack;
    }
  return wpl_sort_until_cancelled (order, self->n_halves, cancellable);
}

static gboolean
match_halves (WplJsonPairs *self, GCancellable *cancellable)
{
  g_autofree WplSortItem *order = wpl_large_new (WplSortItem, self->n_halves);
  g_autoptr (GPtrArray) stack = g_ptr_array_new ();

  if (!sort_halves (self, order, cancellable))
    return FALSE;

  for (guint i = 0; i < self->n_halves; i++)
    {
      WplJsonHalf *half = &self->halves[order[i].value];

      if (wpl_is_cancelled_at (cancellable, i))
        return FALSE;
      __builtin_prefetch (self->halves + order[MIN (i + WPL_LOOKAHEAD, self->n_halves - 1)].value);
      if (i > 0 && order[i].key != order[i - 1].key)
        g_ptr_array_set_size (stack, 0);

      if (half->is_begin)
        {
          half->row.duration = WPL_DURATION_OPEN;
          g_ptr_array_add (stack, half);
        }
      else if (stack->len > 0)
        close_slice (self, &pop_begin (stack, half->name)->row, &half->row);
      else
        wpl_warnings_add (wpl_builder_get_warnings (self->builder), WPL_WARNING_END_WITHOUT_BEGIN,
                          1, half->offset);
    }
  return TRUE;
}

gboolean
wpl_json_pairs_finish (WplJsonPairs *self, GCancellable *cancellable, GError **error)
{
  gboolean is_matched = match_halves (self, cancellable);

  /* In the order of the begins, so that of two slices with the same times the outer stays outer. */
  for (guint i = 0; is_matched && i < self->n_halves && !wpl_is_cancelled_at (cancellable, i); i++)
    {
      const WplJsonHalf *half = &self->halves[i];

      if (!half->is_begin)
        continue;
      wpl_builder_add_slice (self->builder, &half->row);
      if (half->row.duration == WPL_DURATION_OPEN)
        wpl_warnings_add (wpl_builder_get_warnings (self->builder), WPL_WARNING_UNFINISHED, 1,
                          half->offset);
    }
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}
