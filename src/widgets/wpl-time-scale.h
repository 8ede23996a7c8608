/* Maps a stretch of time onto a row of pixels. */

#pragma once

#include <math.h>

#include "model/wpl-time.h"

typedef struct
{
  WplRange view;
  int width;
} WplTimeScale;

/* The origin comes off in integers, since a double cannot hold nanoseconds counted from 1970. */
static inline double
wpl_time_scale_to_x (const WplTimeScale *self, gint64 time)
{
  return (double) (time - self->view.start) * self->width /
         (double) (self->view.end - self->view.start);
}

/* The column that holds @time, kept from 0 to the width. */
static inline int
wpl_time_scale_to_column (const WplTimeScale *self, gint64 time)
{
  double x = wpl_time_scale_to_x (self, time);

  return (int) CLAMP (x, 0, self->width);
}

/* The first time at or after @x, kept within the view. */
static inline gint64
wpl_time_scale_to_time (const WplTimeScale *self, double x)
{
  double length = (double) (self->view.end - self->view.start);
  double offset = ceil (MAX (x, 0) * length / self->width);

  return offset < length ? self->view.start + (gint64) offset : self->view.end;
}
