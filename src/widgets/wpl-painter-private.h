#pragma once

#include "widgets/wpl-painter.h"
#include "widgets/wpl-palette.h"
#include "widgets/wpl-text-cache.h"
#include "widgets/wpl-time-scale.h"

#define WPL_TEXT_MARGIN 4

struct _WplPainter
{
  WplTrace *trace;
  const WplPalette *palette;
  WplTextCache *texts;
  PangoLayout *ellipsis;
  WplMetrics metrics;

  WplColor *colors; /* by label; 0 until first needed */
  GArray *bars;
  cairo_surface_t *strip;
};

/* A frame being drawn. The origin of `cr` is the top left of the tracks, and the scale is in device
 * pixels. */
typedef struct
{
  const WplScene *scene;
  cairo_t *cr;
  WplTimeScale scale;
  int width;
  int height;
} WplFrame;

void wpl_painter_paint_lanes (WplPainter *self, const WplFrame *frame, const WplRow *row);
void wpl_painter_paint_counter (WplPainter *self, const WplFrame *frame, const WplRow *row);
