#include "model/wpl-selection.h"

#include <math.h>

#define SHORTEST_VIEW 8

struct _WplSelection
{
  GObject parent_instance;

  WplTrace *trace;
  WplSliceId slice;
  WplRange view;
  WplRange bounds;
};

G_DEFINE_FINAL_TYPE (WplSelection, wpl_selection, G_TYPE_OBJECT)

enum
{
  PROP_TRACE = 1,
  PROP_SLICE,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];
static guint view_changed_signal;

static void
wpl_selection_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  WplSelection *self = WPL_SELECTION (object);

  if (id == PROP_TRACE)
    g_value_set_object (value, self->trace);
  else if (id == PROP_SLICE)
    g_value_set_uint (value, self->slice);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
wpl_selection_finalize (GObject *object)
{
  g_clear_object (&WPL_SELECTION (object)->trace);

  G_OBJECT_CLASS (wpl_selection_parent_class)->finalize (object);
}

static void
wpl_selection_class_init (WplSelectionClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = wpl_selection_get_property;
  object_class->finalize = wpl_selection_finalize;

  properties[PROP_TRACE] = g_param_spec_object ("trace", NULL, NULL, WPL_TYPE_TRACE, flags);
  properties[PROP_SLICE] =
      g_param_spec_uint ("slice", NULL, NULL, 0, WPL_NO_SLICE, WPL_NO_SLICE, flags);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  view_changed_signal = g_signal_new ("view-changed", WPL_TYPE_SELECTION, G_SIGNAL_RUN_LAST, 0,
                                      NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
wpl_selection_init (WplSelection *self)
{
  self->slice = WPL_NO_SLICE;
  self->view = self->bounds = (WplRange){ 0, SHORTEST_VIEW };
}

WplSelection *
wpl_selection_new (void)
{
  return g_object_new (WPL_TYPE_SELECTION, NULL);
}

static WplRange
with_margin (WplRange range, gint64 share)
{
  gint64 margin = MAX (SHORTEST_VIEW, (range.end - range.start) / share);

  return (WplRange){ MAX (range.start - margin, -WPL_TIME_MAX),
                     MIN (range.end + margin, WPL_TIME_MAX) };
}

WplTrace *
wpl_selection_get_trace (WplSelection *self)
{
  return self->trace;
}

void
wpl_selection_set_trace (WplSelection *self, WplTrace *trace)
{
  g_return_if_fail (WPL_IS_SELECTION (self));

  if (!g_set_object (&self->trace, trace))
    return;

  self->slice = WPL_NO_SLICE;
  if (trace != NULL)
    {
      self->view = self->bounds = with_margin (wpl_trace_get_extent (trace), 100);
      if (wpl_trace_get_warnings (trace)->of[WPL_WARNING_ZERO_TIMESTAMP].count != 0)
        self->bounds = with_margin ((WplRange){ 0, self->bounds.end }, 100);
    }
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_TRACE]);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_SLICE]);
  g_signal_emit (self, view_changed_signal, 0);
}

WplSliceId
wpl_selection_get_slice (WplSelection *self)
{
  return self->slice;
}

void
wpl_selection_set_slice (WplSelection *self, WplSliceId slice)
{
  g_return_if_fail (slice == WPL_NO_SLICE ||
                    (self->trace != NULL && slice < wpl_trace_get_slices (self->trace)->count));

  if (self->slice == slice)
    return;
  self->slice = slice;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_SLICE]);
}

WplRange
wpl_selection_get_view (WplSelection *self)
{
  return self->view;
}

static void
move_view (WplSelection *self, gint64 start, gint64 length)
{
  length = CLAMP (length, SHORTEST_VIEW, self->bounds.end - self->bounds.start);
  start = CLAMP (start, self->bounds.start, self->bounds.end - length);

  if (start == self->view.start && start + length == self->view.end)
    return;
  self->view = (WplRange){ start, start + length };
  g_signal_emit (self, view_changed_signal, 0);
}

/* Only the shift is a double, so times counted from 1970 keep their nanoseconds. */
static gint64
shifted_start (WplSelection *self, double shift)
{
  if (shift >= (double) (self->bounds.end - self->view.start))
    return self->bounds.end;
  if (shift > (double) (self->bounds.start - self->view.start))
    return self->view.start + llround (shift);
  return self->bounds.start;
}

void
wpl_selection_set_view (WplSelection *self, WplRange view)
{
  g_return_if_fail (view.start <= view.end);

  move_view (self, view.start, view.end - view.start);
}

void
wpl_selection_frame (WplSelection *self, WplRange range)
{
  wpl_selection_set_view (self, with_margin (range, 10));
}

void
wpl_selection_zoom (WplSelection *self, double factor, double anchor)
{
  double length = (double) (self->view.end - self->view.start);
  gint64 longest = self->bounds.end - self->bounds.start;
  /* Rounding away from the present length keeps small steps from having no effect. */
  double zoomed =
      MAX (SHORTEST_VIEW, factor < 1 ? floor (length * factor) : ceil (length * factor));

  move_view (self, shifted_start (self, anchor * (length - zoomed)),
             zoomed < (double) longest ? (gint64) zoomed : longest);
}

void
wpl_selection_pan (WplSelection *self, double fraction)
{
  gint64 length = self->view.end - self->view.start;

  move_view (self, shifted_start (self, fraction * (double) length), length);
}
