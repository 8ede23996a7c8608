/* The frame around the tracks: the ruler, the headings and the names. */

#include "widgets/wpl-painter-private.h"

#include "model/wpl-text.h"
#include "widgets/wpl-bars.h"
#include "widgets/wpl-ruler.h"

#define MAX_NAME_LENGTH 120
#define INDENT 12
#define ARROW_SIZE 4
#define PICK_SLACK 3
#define MIN_TICK_SPACING 80

WplPainter *
wpl_painter_new (WplTrace *trace, PangoContext *context, gboolean is_dark)
{
  WplPainter *self = g_new0 (WplPainter, 1);
  int line_height;

  self->trace = g_object_ref (trace);
  self->palette = wpl_palette_get (is_dark);
  self->texts = wpl_text_cache_new (context);
  self->ellipsis = pango_layout_copy (wpl_text_cache_shape_once (self->texts, "…"));
  self->colors = g_new0 (WplColor, wpl_trace_get_slices (trace)->n_labels);
  self->bars = g_array_new (FALSE, FALSE, sizeof (WplBar));

  line_height = wpl_text_cache_get_line_height (self->texts);
  self->metrics = (WplMetrics){
    .lane_height = line_height + 3,
    .names_width = line_height * 11,
    .ruler_height = line_height + 10,
  };
  return self;
}

void
wpl_painter_free (WplPainter *self)
{
  g_object_unref (self->trace);
  wpl_text_cache_free (self->texts);
  g_object_unref (self->ellipsis);
  g_free (self->colors);
  g_array_unref (self->bars);
  g_clear_pointer (&self->strip, cairo_surface_destroy);
  g_free (self);
}

const WplMetrics *
wpl_painter_get_metrics (WplPainter *self)
{
  return &self->metrics;
}

static void
fill (cairo_t *cr, WplColor color, double x, double y, double width, double height)
{
  wpl_color_use (color, cr);
  cairo_rectangle (cr, x, y, width, height);
  cairo_fill (cr);
}

static void
show (cairo_t *cr, WplColor color, double x, double y, PangoLayout *layout)
{
  wpl_color_use (color, cr);
  cairo_move_to (cr, x, y);
  pango_cairo_show_layout (cr, layout);
}

static PangoLayout *
shape_time (WplPainter *self, gint64 time)
{
  gint64 offset = time - wpl_trace_get_extent (self->trace).start;
  g_autofree char *text = wpl_duration_format_exact (offset);

  return wpl_text_cache_shape_once (self->texts, offset != 0 ? text : "0");
}

/* Labels grow longer as the view narrows, so the ticks make room for them. */
static WplTicks
place_ticks (WplPainter *self, const WplFrame *frame)
{
  WplTimeScale scale = { frame->scale.view, frame->width };
  gint64 origin = wpl_trace_get_extent (self->trace).start;
  WplTicks ticks = wpl_ruler_place_ticks (&scale, origin, MIN_TICK_SPACING);
  int spacing = MIN_TICK_SPACING;

  for (guint i = ticks.count > 2 ? ticks.count - 2 : 0; i < ticks.count; i++)
    {
      int width;

      pango_layout_get_pixel_size (shape_time (self, ticks.first + i * ticks.step), &width, NULL);
      spacing = MAX (spacing, width + 5 * WPL_TEXT_MARGIN);
    }
  return wpl_ruler_place_ticks (&scale, origin, spacing);
}

static void
paint_ruler_and_grid (WplPainter *self, const WplFrame *frame)
{
  WplTicks ticks = place_ticks (self, frame);
  int height = self->metrics.ruler_height;
  int left = -self->metrics.names_width;

  for (guint i = 0; i < ticks.count; i++)
    {
      gint64 time = ticks.first + i * ticks.step;
      int x = wpl_time_scale_to_column (&frame->scale, time) / frame->scene->density;
      PangoLayout *label = shape_time (self, time);
      int width;

      fill (frame->cr, self->palette->grid, x, 0, 1, frame->height);
      fill (frame->cr, self->palette->line, x, -height + WPL_TEXT_MARGIN, 1,
            height - WPL_TEXT_MARGIN);
      pango_layout_get_pixel_size (label, &width, NULL);
      if (x + WPL_TEXT_MARGIN + width <= frame->width)
        show (frame->cr, self->palette->dim_text, x + WPL_TEXT_MARGIN + 1,
              -height + WPL_TEXT_MARGIN, label);
    }
  fill (frame->cr, self->palette->line, left, -1, frame->scene->width, 1);
  fill (frame->cr, self->palette->line, -1, 0, 1, frame->height);
}

static char *
dup_heading (const WplProcess *process)
{
  g_autofree char *title = wpl_process_dup_title (process);

  return *process->model != '\0' ? g_strdup_printf ("%s · %s", title, process->model)
                                 : g_steal_pointer (&title);
}

static PangoLayout *
shape_name (WplPainter *self, const WplRow *row, int width)
{
  gconstpointer key = row->track != NULL ? (gconstpointer) row->track : row->process;
  PangoLayout *layout = wpl_text_cache_lookup (self->texts, key);

  if (layout == NULL)
    {
      g_autofree char *title =
          row->track != NULL ? wpl_track_dup_title (row->track) : dup_heading (row->process);
      g_autofree char *printable = wpl_text_printable (title, MAX_NAME_LENGTH);

      layout = wpl_text_cache_add (self->texts, key, printable);
      pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_MIDDLE);
      pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
      if (row->track == NULL)
        {
          g_autoptr (PangoFontDescription) bold = pango_font_description_new ();

          pango_font_description_set_weight (bold, PANGO_WEIGHT_BOLD);
          pango_layout_set_font_description (layout, bold);
        }
    }
  pango_layout_set_width (layout, MAX (width, 1) * PANGO_SCALE);
  pango_layout_set_height (layout, row->height > 2 * self->metrics.lane_height ? -2 : -1);
  return layout;
}

static void
paint_arrow (cairo_t *cr, double x, double y, gboolean is_folded)
{
  cairo_save (cr);
  cairo_translate (cr, x, y);
  cairo_rotate (cr, is_folded ? 0 : G_PI_2);
  cairo_move_to (cr, -ARROW_SIZE / 2.0, -ARROW_SIZE);
  cairo_line_to (cr, ARROW_SIZE / 2.0 + 0.5, 0);
  cairo_line_to (cr, -ARROW_SIZE / 2.0, ARROW_SIZE);
  cairo_fill (cr);
  cairo_restore (cr);
}

static void
paint_name (WplPainter *self, const WplFrame *frame, const WplRow *row)
{
  const WplMetrics *metrics = &self->metrics;
  int left = -metrics->names_width +
             (row->track != NULL ? 2 * INDENT + WPL_TEXT_MARGIN : INDENT + 2 * WPL_TEXT_MARGIN);
  int right = row->track != NULL ? 0 : frame->width;
  gint64 top = row->top - frame->scene->scroll;
  PangoLayout *name = shape_name (self, row, right - left - WPL_TEXT_MARGIN);
  /* The name of a tall track stays in view for as long as the track does. */
  gint64 lowest = top + row->height - pango_layout_get_line_count (name) * metrics->lane_height -
                  2 * WPL_ROW_PADDING;
  double y = (double) MAX (top, MIN (0, lowest)) + WPL_ROW_PADDING;

  show (frame->cr, self->palette->text, left, y + 1, name);
  wpl_color_use (self->palette->dim_text, frame->cr);
  if (row->can_fold)
    paint_arrow (frame->cr, left - 2 * ARROW_SIZE - 1, y + metrics->lane_height / 2.0,
                 row->is_folded);
}

static void
paint_row (WplPainter *self, const WplFrame *frame, const WplRow *row)
{
  int left = -self->metrics.names_width;
  gint64 top = row->top - frame->scene->scroll;

  if (row->track == NULL)
    fill (frame->cr, self->palette->heading, left, (double) top, frame->scene->width, row->height);
  else if (row->track->kind == WPL_TRACK_COUNTER)
    wpl_painter_paint_counter (self, frame, row);
  else
    wpl_painter_paint_lanes (self, frame, row);

  if (top + row->height <= frame->height)
    fill (frame->cr, self->palette->line, left, (double) (top + row->height - 1),
          frame->scene->width, 1);
  paint_name (self, frame, row);
}

static WplFrame
frame_of (WplPainter *self, const WplScene *scene, cairo_t *cr)
{
  int width = MAX (1, scene->width - self->metrics.names_width);

  return (WplFrame){ scene,
                     cr,
                     { scene->view, width * scene->density },
                     width,
                     MAX (0, scene->height - self->metrics.ruler_height) };
}

void
wpl_painter_paint (WplPainter *self, const WplScene *scene, cairo_t *cr)
{
  WplFrame frame = frame_of (self, scene, cr);

  cairo_save (cr);
  fill (cr, self->palette->background, 0, 0, scene->width, scene->height);
  cairo_translate (cr, self->metrics.names_width, self->metrics.ruler_height);
  paint_ruler_and_grid (self, &frame);

  cairo_rectangle (cr, -self->metrics.names_width, 0, scene->width, frame.height);
  cairo_clip (cr);
  for (const WplRow *row = wpl_rows_find (scene->rows, scene->scroll);
       row != NULL && row->top < scene->scroll + frame.height;
       row = wpl_rows_find (scene->rows, row->top + row->height))
    paint_row (self, &frame, row);
  cairo_restore (cr);
}

static gint64
to_rows_y (WplPainter *self, const WplScene *scene, double y)
{
  return y >= self->metrics.ruler_height ? scene->scroll + (gint64) y - self->metrics.ruler_height
                                         : -1;
}

const WplRow *
wpl_painter_pick_row (WplPainter *self, const WplScene *scene, double y)
{
  return wpl_rows_find (scene->rows, to_rows_y (self, scene, y));
}

WplSliceId
wpl_painter_pick_slice (WplPainter *self, const WplScene *scene, double x, double y)
{
  WplFrame frame = frame_of (self, scene, NULL);
  const WplLane *lane = wpl_rows_find_lane (scene->rows, to_rows_y (self, scene, y));
  WplBars bars;

  x -= self->metrics.names_width;
  if (lane == NULL || x < 0)
    return WPL_NO_SLICE;
  bars = wpl_bars_of_lane (self->trace, lane, &frame.scale);
  return wpl_bars_pick (&bars, (int) (x * scene->density), PICK_SLACK * scene->density);
}
