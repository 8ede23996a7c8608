#include "widgets/wpl-ruler.h"

#define LONGEST_POWER G_GINT64_CONSTANT (1000000000000000000)

static gint64
round_step_up (double least)
{
  gint64 power = 1;

  while (power < LONGEST_POWER && 5.0 * (double) power < least)
    power *= 10;
  return power * ((double) power >= least ? 1 : 2.0 * (double) power >= least ? 2 : 5);
}

WplTicks
wpl_ruler_place_ticks (const WplTimeScale *scale, gint64 origin, int spacing)
{
  gint64 length = scale->view.end - scale->view.start;
  gint64 step = round_step_up ((double) length * spacing / scale->width);
  gint64 gap = (origin - scale->view.start) % step;

  if (gap < 0)
    gap += step;
  if (gap > length)
    return (WplTicks){ scale->view.start, step, 0 };
  return (WplTicks){ scale->view.start + gap, step, (length - gap) / step + 1 };
}
