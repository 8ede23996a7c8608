/* Draws a trace's timeline with Cairo, in time proportional to pixels. It needs no GTK. */

#pragma once

#include <pango/pangocairo.h>

#include "widgets/wpl-rows.h"

typedef struct _WplPainter WplPainter;

/* One frame. Sizes are in logical pixels, each of which is `density` device pixels wide. */
typedef struct
{
  WplRows *rows;
  WplRange view;
  WplSliceId selected;
  gint64 scroll;
  int width;
  int height;
  int density;
} WplScene;

/* What follows from the font. The names are at the left, and the ruler at the top. */
typedef struct
{
  int lane_height;
  int names_width;
  int ruler_height;
} WplMetrics;

WplPainter *wpl_painter_new (WplTrace *trace, PangoContext *context, gboolean is_dark);
void wpl_painter_free (WplPainter *self);

const WplMetrics *wpl_painter_get_metrics (WplPainter *self);
void wpl_painter_paint (WplPainter *self, const WplScene *scene, cairo_t *cr);

/* What is drawn at a point: NULL or WPL_NO_SLICE for nothing. */
const WplRow *wpl_painter_pick_row (WplPainter *self, const WplScene *scene, double y);
WplSliceId wpl_painter_pick_slice (WplPainter *self, const WplScene *scene, double x, double y);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WplPainter, wpl_painter_free)
