/* Where the ruler's ticks fall: on round numbers, counted from the start of the trace. */

#pragma once

#include "widgets/wpl-time-scale.h"

typedef struct
{
  gint64 first; /* the time of the first tick in view */
  gint64 step;  /* 1, 2 or 5 times a power of ten */
  guint count;
} WplTicks;

/* The ticks are at least @spacing pixels apart. */
WplTicks wpl_ruler_place_ticks (const WplTimeScale *scale, gint64 origin, int spacing);
