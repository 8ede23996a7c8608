#include "widgets/wpl-bars.h"

WplBars
wpl_bars_of_lane (WplTrace *trace, const WplLane *lane, const WplTimeScale *scale)
{
  return (WplBars){ trace, scale, wpl_trace_find_reaching (trace, lane, scale->view.start),
                    lane->end };
}

gboolean
wpl_bar_init (WplBar *bar, const WplSlices *slices, WplSliceId slice, const WplTimeScale *scale)
{
  gint64 start = slices->start[slice];
  gint64 end = wpl_slice_end (slices, slice);
  int left = wpl_time_scale_to_column (scale, start);
  int right = wpl_time_scale_to_column (scale, end);

  bar->slice = slice;
  bar->left = MIN (left, scale->width - 1);
  bar->right = MAX (right, bar->left + 1);
  return start < scale->view.end && end >= scale->view.start;
}

gboolean
wpl_bars_next (WplBars *self, WplBar *bar)
{
  const WplSlices *slices = wpl_trace_get_slices (self->trace);
  WplSliceId first = self->next;

  if (first == self->end || !wpl_bar_init (bar, slices, first, self->scale))
    return FALSE;

  self->next = wpl_trace_find_starting (self->trace, first + 1, self->end,
                                        wpl_time_scale_to_time (self->scale, bar->left + 1));
  if (self->next - first > 1)
    {
      WplBar last;

      /* The last may reach far into the view, while a longer one lies mostly before it. */
      wpl_bar_init (&last, slices, self->next - 1, self->scale);
      if (last.right - last.left > 1)
        *bar = last;
      else
        bar->slice = wpl_trace_find_longest (self->trace, first, self->next);
    }
  return TRUE;
}

WplSliceId
wpl_bars_pick (WplBars *self, int column, int slack)
{
  WplSliceId nearest = WPL_NO_SLICE;
  WplBar bar;

  while (wpl_bars_next (self, &bar) && bar.left <= column + slack)
    {
      int distance = MAX (0, MAX (bar.left - column, column - (bar.right - 1)));

      if (distance <= slack)
        {
          nearest = bar.slice;
          slack = distance;
        }
    }
  return nearest;
}
