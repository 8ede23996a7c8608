#include "widgets/wpl-timeline-private.h"

#include <adwaita.h>

#include "model/wpl-text.h"
#include "widgets/wpl-slice-title.h"

#define MAX_TOOLTIP_LENGTH 160

static void wpl_timeline_scrollable_init (GtkScrollableInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (WplTimeline,
                               wpl_timeline,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE,
                                                      wpl_timeline_scrollable_init))

/* GtkScrollable's. Time is panned through the selection, so only one of them has an effect. */
enum
{
  PROP_VADJUSTMENT = 1,
  PROP_HADJUSTMENT,
  PROP_VSCROLL_POLICY,
  PROP_HSCROLL_POLICY,
};

WplScene
wpl_timeline_get_scene (WplTimeline *self)
{
  return (WplScene){
    .rows = self->rows,
    .view = wpl_selection_get_view (self->selection),
    .selected = wpl_selection_get_slice (self->selection),
    .scroll = (gint64) gtk_adjustment_get_value (self->vertical),
    .width = gtk_widget_get_width (GTK_WIDGET (self)),
    .height = gtk_widget_get_height (GTK_WIDGET (self)),
    .density = gtk_widget_get_scale_factor (GTK_WIDGET (self)),
  };
}

static void
renew_painter (WplTimeline *self)
{
  WplTrace *trace = self->selection != NULL ? wpl_selection_get_trace (self->selection) : NULL;
  int lane_height;

  g_clear_pointer (&self->painter, wpl_painter_free);
  gtk_widget_queue_resize (GTK_WIDGET (self));
  if (trace == NULL)
    return;

  self->painter = wpl_painter_new (trace, gtk_widget_get_pango_context (GTK_WIDGET (self)),
                                   adw_style_manager_get_dark (adw_style_manager_get_default ()));
  lane_height = wpl_painter_get_metrics (self->painter)->lane_height;
  if (self->rows == NULL)
    self->rows = wpl_rows_new (trace, lane_height);
  else
    wpl_rows_set_lane_height (self->rows, lane_height);
}

static void
on_trace_changed (WplTimeline *self)
{
  g_clear_pointer (&self->rows, wpl_rows_free);
  renew_painter (self);
  gtk_adjustment_set_value (self->vertical, 0);
}

void
wpl_timeline_set_selection (WplTimeline *self, WplSelection *selection)
{
  g_return_if_fail (WPL_IS_TIMELINE (self) && self->selection == NULL);

  self->selection = g_object_ref (selection);
  g_signal_connect_object (selection, "notify::trace", G_CALLBACK (on_trace_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (selection, "notify::slice", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (selection, "view-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  on_trace_changed (self);
}

static void
fit_adjustment (WplTimeline *self)
{
  const WplMetrics *metrics = wpl_painter_get_metrics (self->painter);
  double page = MAX (1, gtk_widget_get_height (GTK_WIDGET (self)) - metrics->ruler_height);

  gtk_adjustment_configure (self->vertical, gtk_adjustment_get_value (self->vertical), 0,
                            MAX (page, (double) wpl_rows_get_height (self->rows)),
                            3 * metrics->lane_height, 0.9 * page, page);
}

void
wpl_timeline_reveal_slice (WplTimeline *self)
{
  WplTrace *trace = wpl_selection_get_trace (self->selection);
  WplSliceId slice = wpl_selection_get_slice (self->selection);
  WplRange view = wpl_selection_get_view (self->selection);
  WplRange span;
  double top;
  int lane_height;

  if (slice == WPL_NO_SLICE)
    return;

  lane_height = wpl_painter_get_metrics (self->painter)->lane_height;
  top = (double) wpl_rows_reveal (self->rows, wpl_trace_get_lane_of (trace, slice));
  fit_adjustment (self);
  gtk_adjustment_clamp_page (self->vertical, top - lane_height, top + 2 * lane_height);
  gtk_widget_queue_draw (GTK_WIDGET (self));

  span = (WplRange){ wpl_trace_get_slices (trace)->start[slice],
                     wpl_slice_end (wpl_trace_get_slices (trace), slice) };
  if (span.end < view.start || span.start >= view.end)
    wpl_selection_pan (self->selection,
                       (double) (span.start - view.start) / (double) (view.end - view.start) - 0.5);
}

static void
wpl_timeline_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  if (WPL_TIMELINE (widget)->painter != NULL)
    fit_adjustment (WPL_TIMELINE (widget));
}

static void
wpl_timeline_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  WplTimeline *self = WPL_TIMELINE (widget);
  WplScene scene;
  cairo_t *cr;

  if (self->painter == NULL || gtk_widget_get_width (widget) == 0 ||
      gtk_widget_get_height (widget) == 0)
    return;

  scene = wpl_timeline_get_scene (self);
  cr = wpl_canvas_begin (&self->canvas, widget);
  wpl_painter_paint (self->painter, &scene, cr);
  wpl_canvas_end (&self->canvas, cr, widget, snapshot);
}

static char *
describe_point (WplTimeline *self, int x, int y)
{
  WplScene scene = wpl_timeline_get_scene (self);
  const WplSlices *slices = wpl_trace_get_slices (wpl_selection_get_trace (self->selection));
  const WplRow *row = wpl_painter_pick_row (self->painter, &scene, y);
  WplSliceId slice = wpl_painter_pick_slice (self->painter, &scene, x, y);

  if (slice != WPL_NO_SLICE)
    {
      g_autofree char *title =
          wpl_slice_title_new (wpl_slice_label (slices, slice), MAX_TOOLTIP_LENGTH);
      g_autofree char *duration = wpl_duration_format (slices->duration[slice]);

      return slices->flags[slice] & WPL_SLICE_INSTANT ? g_steal_pointer (&title)
                                                      : g_strdup_printf ("%s\n%s", title, duration);
    }
  if (row != NULL && row->track != NULL && x < wpl_painter_get_metrics (self->painter)->names_width)
    {
      g_autofree char *title = wpl_track_dup_title (row->track);

      return wpl_text_printable (title, MAX_TOOLTIP_LENGTH);
    }
  return NULL;
}

static gboolean
wpl_timeline_query_tooltip (
    GtkWidget *widget, int x, int y, gboolean from_keyboard, GtkTooltip *tooltip)
{
  WplTimeline *self = WPL_TIMELINE (widget);
  g_autofree char *text = self->painter != NULL && !from_keyboard && !self->is_dragging
                              ? describe_point (self, x, y)
                              : NULL;

  gtk_tooltip_set_text (tooltip, text);
  gtk_tooltip_set_tip_area (tooltip, &(GdkRectangle){ x - 8, y - 8, 16, 16 });
  return text != NULL;
}

static void
wpl_timeline_system_setting_changed (GtkWidget *widget, GtkSystemSetting setting)
{
  GTK_WIDGET_CLASS (wpl_timeline_parent_class)->system_setting_changed (widget, setting);
  renew_painter (WPL_TIMELINE (widget));
}

static gboolean
wpl_timeline_get_border (GtkScrollable *scrollable, GtkBorder *border)
{
  WplTimeline *self = WPL_TIMELINE (scrollable);

  *border = (GtkBorder){ .top = self->painter != NULL
                                    ? wpl_painter_get_metrics (self->painter)->ruler_height
                                    : 0 };
  return TRUE;
}

static void
wpl_timeline_scrollable_init (GtkScrollableInterface *iface)
{
  iface->get_border = wpl_timeline_get_border;
}

static void
set_vertical (WplTimeline *self, GtkAdjustment *adjustment)
{
  if (self->vertical != NULL)
    g_signal_handlers_disconnect_by_data (self->vertical, self);
  g_clear_object (&self->vertical);
  self->vertical =
      g_object_ref_sink (adjustment != NULL ? adjustment : gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  g_signal_connect_object (self->vertical, "value-changed", G_CALLBACK (gtk_widget_queue_draw),
                           self, G_CONNECT_SWAPPED);
}

static void
wpl_timeline_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id == PROP_VADJUSTMENT)
    set_vertical (WPL_TIMELINE (object), g_value_get_object (value));
}

static void
wpl_timeline_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_VADJUSTMENT)
    g_value_set_object (value, WPL_TIMELINE (object)->vertical);
  else
    g_param_value_set_default (pspec, value);
}

static void
wpl_timeline_finalize (GObject *object)
{
  WplTimeline *self = WPL_TIMELINE (object);

  g_clear_pointer (&self->rows, wpl_rows_free);
  g_clear_pointer (&self->painter, wpl_painter_free);
  g_clear_object (&self->selection);
  g_clear_object (&self->vertical);
  wpl_canvas_clear (&self->canvas);

  G_OBJECT_CLASS (wpl_timeline_parent_class)->finalize (object);
}

static void
wpl_timeline_class_init (WplTimelineClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = wpl_timeline_set_property;
  object_class->get_property = wpl_timeline_get_property;
  object_class->finalize = wpl_timeline_finalize;
  widget_class->size_allocate = wpl_timeline_size_allocate;
  widget_class->snapshot = wpl_timeline_snapshot;
  widget_class->query_tooltip = wpl_timeline_query_tooltip;
  widget_class->system_setting_changed = wpl_timeline_system_setting_changed;

  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_signal_new ("slice-activated", WPL_TYPE_TIMELINE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);

  gtk_widget_class_set_css_name (widget_class, "timeline");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  wpl_timeline_class_install_input (widget_class);
}

static void
wpl_timeline_init (WplTimeline *self)
{
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (renew_painter), self, G_CONNECT_SWAPPED);
  set_vertical (self, NULL);
  wpl_timeline_init_input (self);
}
