/* A counter, as a step plot that fills its row's height with the values in view. */

#include "widgets/wpl-painter-private.h"

/* The last sample at or before @time, which still holds then; or else the first. */
static const WplSample *
find_holding (const WplSample *first, const WplSample *end, gint64 time)
{
  while (end - first > 1)
    {
      const WplSample *middle = first + (end - first) / 2;

      if (middle->time <= time)
        first = middle;
      else
        end = middle;
    }
  return first;
}

/* Each column gets the value farthest from zero that holds in it, so no spike disappears. */
static void
find_peaks (WplPainter *self, const WplTrack *track, const WplTimeScale *scale, double *peaks)
{
  const WplSample *first = wpl_trace_get_samples (self->trace, NULL) + track->first_sample;
  const WplSample *end = first + track->n_samples;

  for (int x = 0; x < scale->width; x++)
    peaks[x] = NAN;

  for (const WplSample *sample = find_holding (first, end, scale->view.start);
       sample < end && sample->time < scale->view.end; sample++)
    {
      gint64 until = sample + 1 < end ? sample[1].time : wpl_trace_get_extent (self->trace).end;
      int left = wpl_time_scale_to_column (scale, sample->time);
      int right = wpl_time_scale_to_column (scale, until);

      for (int x = left; isfinite (sample->value) && x < MIN (MAX (right, left + 1), scale->width);
           x++)
        if (isnan (peaks[x]) || fabs (sample->value) > fabs (peaks[x]))
          peaks[x] = sample->value;
    }
}

static void
paint_range (WplPainter *self, cairo_t *cr, double top, double lowest, double highest)
{
  g_autofree char *text = g_strdup_printf ("%'.12g – %'.12g", lowest, highest);

  wpl_color_use (self->palette->text, cr);
  cairo_move_to (cr, WPL_TEXT_MARGIN, top);
  pango_cairo_show_layout (cr, wpl_text_cache_shape_once (self->texts, text));
}

void
wpl_painter_paint_counter (WplPainter *self, const WplFrame *frame, const WplRow *row)
{
  int width = frame->scale.width;
  g_autofree double *peaks = g_new (double, width);
  double density = frame->scene->density;
  double top = (double) (wpl_row_get_lane_top (row, 0) - frame->scene->scroll);
  double height = row->height - 2 * WPL_ROW_PADDING - 1;
  double lowest = 0, highest = 0, half_span, zero;

  find_peaks (self, row->track, &frame->scale, peaks);
  for (int x = 0; x < width; x++)
    {
      lowest = fmin (lowest, peaks[x]);
      highest = fmax (highest, peaks[x]);
    }
  half_span = highest > lowest ? highest / 2 - lowest / 2 : 1;
  zero = top + height + round (lowest / 2 / half_span * height);

  for (int left = 0, right; left < width; left = right)
    {
      double rise = round (peaks[left] / 2 / half_span * height);

      for (right = left + 1; right < width && peaks[right] == peaks[left]; right++)
        continue;
      if (isfinite (rise))
        cairo_rectangle (frame->cr, left / density, zero - MAX (rise, 0), (right - left) / density,
                         fabs (rise) + 1);
    }
  wpl_color_use (self->palette->counter, frame->cr);
  cairo_fill (frame->cr);
  paint_range (self, frame->cr, top, lowest, highest);
}
