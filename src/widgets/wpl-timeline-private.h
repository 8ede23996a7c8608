#pragma once

#include "widgets/wpl-canvas.h"
#include "widgets/wpl-painter.h"
#include "widgets/wpl-timeline.h"

struct _WplTimeline
{
  GtkWidget parent_instance;

  WplSelection *selection;
  GtkAdjustment *vertical;
  WplCanvas canvas;

  /* Both are NULL without a trace. */
  WplPainter *painter;
  WplRows *rows;

  double pointer_x; /* negative while the pointer is elsewhere */
  graphene_point_t dragged;
  gboolean is_dragging;
  double pinched;
};

WplScene wpl_timeline_get_scene (WplTimeline *self);

void wpl_timeline_class_install_input (GtkWidgetClass *widget_class);
void wpl_timeline_init_input (WplTimeline *self);
