#include "model/wpl-zoom-index.h"

#define FAN_OUT 16

typedef struct
{
  gint64 duration;
  WplSliceId id;
} Longest;

static inline void
consider (const WplZoomIndex *self, guint level, guint32 first, guint32 end, Longest *longest)
{
  for (guint32 i = first; i < end; i++)
    {
      gint64 duration = self->durations[level][i];
      WplSliceId id;

      if (duration < longest->duration)
        continue;
      id = level == 0 ? i : self->ids[level][i];
      if (duration > longest->duration || id < longest->id)
        *longest = (Longest){ duration, id };
    }
}

void
wpl_zoom_index_init (WplZoomIndex *self, const gint64 *durations, guint32 count)
{
  *self = (WplZoomIndex){ .durations = { durations } };

  for (guint level = 1; level < WPL_ZOOM_LEVELS && (count /= FAN_OUT) > 0; level++)
    {
      gint64 *longest_durations = g_new (gint64, count);
      WplSliceId *longest_ids = g_new (WplSliceId, count);

      for (guint32 i = 0; i < count; i++)
        {
          Longest longest = { -1, WPL_NO_SLICE };

          consider (self, level - 1, i * FAN_OUT, (i + 1) * FAN_OUT, &longest);
          longest_durations[i] = longest.duration;
          longest_ids[i] = longest.id;
        }
      self->durations[level] = longest_durations;
      self->ids[level] = longest_ids;
    }
}

void
wpl_zoom_index_clear (WplZoomIndex *self)
{
  for (guint level = 1; level < WPL_ZOOM_LEVELS; level++)
    {
      g_free ((gpointer) self->durations[level]);
      g_free ((gpointer) self->ids[level]);
    }
  *self = (WplZoomIndex){ 0 };
}

WplSliceId
wpl_zoom_index_find_longest (const WplZoomIndex *self, WplSliceId first, WplSliceId end)
{
  Longest longest = { -1, WPL_NO_SLICE };

  for (guint level = 0;; level++)
    {
      guint32 first_group = first / FAN_OUT + (first % FAN_OUT != 0);
      guint32 end_group = end / FAN_OUT;

      if (first_group >= end_group)
        {
          consider (self, level, first, end, &longest);
          return longest.id;
        }
      consider (self, level, first, first_group * FAN_OUT, &longest);
      consider (self, level, end_group * FAN_OUT, end, &longest);
      first = first_group;
      end = end_group;
    }
}
