/* The slices. A lane's bars are written straight into a strip of pixels, which Cairo then draws as
 * one image; thousands of separate rectangles would cost ten times as much. */

#include "widgets/wpl-painter-private.h"

#include "widgets/wpl-bars.h"
#include "widgets/wpl-slice-title.h"

#define MAX_TITLE_LENGTH 200
#define NARROWEST_WITH_GAP 3
#define NARROWEST_WITH_TITLE 36
#define MARKER_SIZE 4

typedef struct
{
  const WplFrame *frame;
  const WplSlices *slices;
  double top;
  int height;
} Band;

static WplColor
get_color (WplPainter *self, const WplSlices *slices, WplSliceId slice)
{
  WplColor *color = &self->colors[slices->label[slice]];

  if (*color == 0)
    *color = wpl_palette_color_slice (self->palette, wpl_slice_label (slices, slice));
  return *color;
}

static void
ensure_strip (WplPainter *self, const WplFrame *frame)
{
  int density = frame->scene->density;
  int height = self->metrics.lane_height * density;

  if (self->strip != NULL && cairo_image_surface_get_width (self->strip) == frame->scale.width &&
      cairo_image_surface_get_height (self->strip) == height)
    return;
  g_clear_pointer (&self->strip, cairo_surface_destroy);
  self->strip = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, frame->scale.width, height);
  cairo_surface_set_device_scale (self->strip, density, density);
}

static void
paint_bars (WplPainter *self, const Band *band)
{
  const WplFrame *frame = band->frame;
  const WplBar *bars = (const WplBar *) self->bars->data;
  int density = frame->scene->density;
  int left = bars[0].left;
  int right = bars[self->bars->len - 1].right;
  gsize size = (right - left) * sizeof (WplColor);
  WplColor *pixels;

  ensure_strip (self, frame);
  cairo_surface_flush (self->strip);
  pixels = (WplColor *) cairo_image_surface_get_data (self->strip);
  if (pixels == NULL)
    return;

  memset (pixels + left, 0, size);
  for (const WplBar *bar = bars; bar < bars + self->bars->len; bar++)
    {
      WplColor color = get_color (self, band->slices, bar->slice);
      gboolean has_gap =
          bar->right - bar->left >= NARROWEST_WITH_GAP * density && bar->right < frame->scale.width;

      for (int x = bar->left; x < bar->right - has_gap; x++)
        pixels[x] = color;
    }
  for (int y = 1; y < band->height * density; y++)
    memcpy (pixels + (gsize) y * cairo_image_surface_get_stride (self->strip) / sizeof (WplColor) +
                left,
            pixels + left, size);
  cairo_surface_mark_dirty (self->strip);

  cairo_set_source_surface (frame->cr, self->strip, 0, band->top);
  cairo_rectangle (frame->cr, (double) left / density, band->top, (double) (right - left) / density,
                   band->height);
  cairo_fill (frame->cr);
}

static PangoLayout *
shape_title (WplPainter *self, const WplLabel *label)
{
  PangoLayout *layout = wpl_text_cache_lookup (self->texts, label);
  g_autofree char *title = layout == NULL ? wpl_slice_title_new (label, MAX_TITLE_LENGTH) : NULL;

  return layout != NULL ? layout : wpl_text_cache_add (self->texts, label, title);
}

/* The width of as many whole characters as fit into @room. */
static double
measure_start (PangoLayout *layout, int room)
{
  PangoLayoutLine *line = pango_layout_get_line_readonly (layout, 0);
  int index, x;

  pango_layout_line_x_to_index (line, room * PANGO_SCALE, &index, NULL);
  pango_layout_line_index_to_x (line, index, FALSE, &x);
  return MIN (pango_units_to_double (x), room);
}

/* Pango would shape the title again for each width, so a long one is clipped before an ellipsis. */
static void
paint_title (WplPainter *self, const Band *band, const WplBar *bar)
{
  const WplLabel *label = wpl_slice_label (band->slices, bar->slice);
  PangoLayout *title = shape_title (self, label);
  cairo_t *cr = band->frame->cr;
  int left = bar->left / band->frame->scene->density + WPL_TEXT_MARGIN;
  int room = bar->right / band->frame->scene->density - WPL_TEXT_MARGIN - left;
  int width;

  cairo_save (cr);
  wpl_color_use (label->kind == WPL_KIND_REGION ? self->palette->region_text : self->palette->text,
                 cr);
  pango_layout_get_pixel_size (title, &width, NULL);
  if (width > room)
    {
      double shown;

      pango_layout_get_pixel_size (self->ellipsis, &width, NULL);
      shown = measure_start (title, room - width);
      cairo_move_to (cr, left + shown, band->top + 1);
      pango_cairo_show_layout (cr, self->ellipsis);
      cairo_rectangle (cr, left, band->top, round (shown), band->height);
      cairo_clip (cr);
    }
  cairo_move_to (cr, left, band->top + 1);
  pango_cairo_show_layout (cr, title);
  cairo_restore (cr);
}

/* Tells an instant from a slice that is merely short. */
static void
paint_marker (WplPainter *self, const Band *band, const WplBar *bar)
{
  cairo_t *cr = band->frame->cr;

  wpl_color_use (get_color (self, band->slices, bar->slice), cr);
  cairo_move_to (cr, (bar->left + 0.5) / band->frame->scene->density,
                 band->top + 1.5 * MARKER_SIZE);
  cairo_rel_line_to (cr, -MARKER_SIZE, -1.5 * MARKER_SIZE);
  cairo_rel_line_to (cr, 2 * MARKER_SIZE, 0);
  cairo_fill (cr);
}

static void
paint_ornaments (WplPainter *self, const Band *band)
{
  int density = band->frame->scene->density;
  int next_marker = MARKER_SIZE * density;

  for (guint i = 0; i < self->bars->len; i++)
    {
      const WplBar *bar = &g_array_index (self->bars, WplBar, i);

      if (bar->right - bar->left >= NARROWEST_WITH_TITLE * density)
        paint_title (self, band, bar);
      else if ((band->slices->flags[bar->slice] & WPL_SLICE_INSTANT) && bar->left >= next_marker)
        {
          paint_marker (self, band, bar);
          next_marker = bar->left + 3 * MARKER_SIZE * density;
        }
    }
}

static void
paint_outline (WplPainter *self, const Band *band)
{
  const WplFrame *frame = band->frame;
  double density = frame->scene->density;
  WplBar bar;

  if (!wpl_bar_init (&bar, band->slices, frame->scene->selected, &frame->scale))
    return;

  cairo_rectangle (frame->cr, bar.left / density - 1, band->top,
                   (bar.right - bar.left) / density + 2, band->height);

  /* The halo sets it off from the darkest slices too. */
  wpl_color_use (self->palette->background, frame->cr);
  cairo_set_line_width (frame->cr, 4);
  cairo_stroke_preserve (frame->cr);
  wpl_color_use (self->palette->text, frame->cr);
  cairo_set_line_width (frame->cr, 2);
  cairo_stroke (frame->cr);
}

void
wpl_painter_paint_lanes (WplPainter *self, const WplFrame *frame, const WplRow *row)
{
  const WplLane *lanes = wpl_trace_get_lanes (self->trace, NULL) + row->track->first_lane;
  WplSliceId selected = frame->scene->selected;
  gint64 hidden = frame->scene->scroll - wpl_row_get_lane_top (row, 0);
  Band band = { frame, wpl_trace_get_slices (self->trace), 0,
                row->lane_height - (row->lane_height > 3) };
  Band outlined = { NULL };

  for (guint i = MAX (0, hidden / row->lane_height); i < row->n_lanes; i++)
    {
      WplBars bars = wpl_bars_of_lane (self->trace, &lanes[i], &frame->scale);
      WplBar bar;

      band.top = (double) (wpl_row_get_lane_top (row, i) - frame->scene->scroll);
      if (band.top >= frame->height)
        break;
      if (lanes[i].first <= selected && selected < lanes[i].end)
        outlined = band;

      g_array_set_size (self->bars, 0);
      while (wpl_bars_next (&bars, &bar))
        g_array_append_val (self->bars, bar);
      if (self->bars->len > 0)
        paint_bars (self, &band);
      if (!row->is_folded)
        paint_ornaments (self, &band);
    }

  /* Last, since it reaches into the lanes beside its own. */
  if (outlined.frame != NULL)
    paint_outline (self, &outlined);
}
