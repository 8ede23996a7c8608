/* The timeline's keys, clicks, drags and scrolls. */

#include "widgets/wpl-timeline-private.h"

#include <math.h>

#define ZOOM_STEP 1.5
#define PAN_STEP 0.1
#define TOUCHPAD_PIXELS_PER_STEP 40.0
#define DRAG_THRESHOLD 4

static double
get_tracks_width (WplTimeline *self)
{
  return MAX (1, gtk_widget_get_width (GTK_WIDGET (self)) -
                     wpl_painter_get_metrics (self->painter)->names_width);
}

static gboolean
is_over_names (WplTimeline *self, double x)
{
  return x < wpl_painter_get_metrics (self->painter)->names_width;
}

/* Keeps the time under @x in place, or else the middle. */
static void
zoom_at (WplTimeline *self, double factor, double x)
{
  double anchor =
      (x - wpl_painter_get_metrics (self->painter)->names_width) / get_tracks_width (self);

  wpl_selection_zoom (self->selection, factor, anchor >= 0 && anchor <= 1 ? anchor : 0.5);
}

static void
move_by (WplTimeline *self, double dx, double dy)
{
  wpl_selection_pan (self->selection, dx / get_tracks_width (self));
  gtk_adjustment_set_value (self->vertical, gtk_adjustment_get_value (self->vertical) + dy);
}

static void
frame_slice (WplTimeline *self)
{
  const WplSlices *slices = wpl_trace_get_slices (wpl_selection_get_trace (self->selection));
  WplSliceId slice = wpl_selection_get_slice (self->selection);

  wpl_selection_frame (self->selection,
                       (WplRange){ slices->start[slice], wpl_slice_end (slices, slice) });
  wpl_timeline_reveal_slice (self);
}

static void
activate_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WplTimeline *self = WPL_TIMELINE (widget);
  const char *name = action + strlen ("timeline.");
  gboolean has_slice;

  if (self->painter == NULL)
    return;
  has_slice = wpl_selection_get_slice (self->selection) != WPL_NO_SLICE;

  if (g_str_equal (name, "zoom"))
    zoom_at (self, pow (ZOOM_STEP, -g_variant_get_int32 (parameter)), self->pointer_x);
  else if (g_str_equal (name, "pan"))
    wpl_selection_pan (self->selection, PAN_STEP * g_variant_get_int32 (parameter));
  else if (g_str_equal (name, "deselect"))
    wpl_selection_set_slice (self->selection, WPL_NO_SLICE);
  else if (g_str_equal (name, "activate") && has_slice)
    g_signal_emit_by_name (self, "slice-activated");
  else if (g_str_equal (name, "fit-slice") && has_slice)
    frame_slice (self);
  else if (g_str_has_prefix (name, "fit"))
    wpl_selection_frame (self->selection,
                         wpl_trace_get_extent (wpl_selection_get_trace (self->selection)));
}

void
wpl_timeline_class_install_input (GtkWidgetClass *widget_class)
{
  static const struct
  {
    const char *action;
    const char *keys;
    int steps; /* 0 for an action without a parameter */
  } bindings[] = {
    { "timeline.zoom", "w|plus|equal|KP_Add", 1 },
    { "timeline.zoom", "s|minus|KP_Subtract", -1 },
    { "timeline.pan", "a", -1 },
    { "timeline.pan", "d", 1 },
    { "timeline.fit-slice", "f" },
    { "timeline.fit-trace", "0|Home" },
    { "timeline.activate", "Return|KP_Enter" },
    { "timeline.deselect", "Escape" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (bindings); i++)
    {
      g_autoptr (GtkShortcut) shortcut =
          gtk_shortcut_new (gtk_shortcut_trigger_parse_string (bindings[i].keys),
                            gtk_named_action_new (bindings[i].action));

      if (i == 0 || !g_str_equal (bindings[i].action, bindings[i - 1].action))
        gtk_widget_class_install_action (widget_class, bindings[i].action,
                                         bindings[i].steps != 0 ? "i" : NULL, activate_action);
      if (bindings[i].steps != 0)
        gtk_shortcut_set_arguments (shortcut, g_variant_new_int32 (bindings[i].steps));
      gtk_widget_class_add_shortcut (widget_class, shortcut);
    }
}

/* On release, so that dragging does not change the selection. */
static void
on_released (WplTimeline *self, int n_presses, double x, double y)
{
  WplScene scene;
  const WplRow *row;

  if (self->painter == NULL || self->is_dragging)
    return;

  scene = wpl_timeline_get_scene (self);
  row = wpl_painter_pick_row (self->painter, &scene, y);
  if (row != NULL && (row->track == NULL || is_over_names (self, x)))
    {
      wpl_rows_toggle (self->rows, row);
      gtk_widget_queue_allocate (GTK_WIDGET (self));
      gtk_widget_queue_draw (GTK_WIDGET (self));
      return;
    }

  wpl_selection_set_slice (self->selection, wpl_painter_pick_slice (self->painter, &scene, x, y));
  if (n_presses == 2)
    activate_action (GTK_WIDGET (self), "timeline.activate", NULL);
}

static void
on_drag_begin (WplTimeline *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  self->dragged = GRAPHENE_POINT_INIT (0, 0);
}

static void
on_drag_update (WplTimeline *self, double x, double y, GtkGesture *gesture)
{
  if (self->painter == NULL || (!self->is_dragging && hypot (x, y) < DRAG_THRESHOLD))
    return;

  if (!self->is_dragging)
    {
      self->is_dragging = TRUE;
      gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
      gtk_widget_set_cursor_from_name (GTK_WIDGET (self), "grabbing");
    }
  move_by (self, self->dragged.x - x, self->dragged.y - y);
  self->dragged = GRAPHENE_POINT_INIT (x, y);
}

static void
on_drag_end (WplTimeline *self)
{
  self->is_dragging = FALSE;
  gtk_widget_set_cursor (GTK_WIDGET (self), NULL);
}

/* A wheel zooms, but scrolls over the names and pans with Shift. A touchpad scrolls both ways, and
 * zooms with Ctrl. */
static gboolean
on_scroll (WplTimeline *self, double dx, double dy, GtkEventController *controller)
{
  GdkModifierType modifiers = gtk_event_controller_get_current_event_state (controller);
  gboolean is_wheel = gtk_event_controller_scroll_get_unit (
                          GTK_EVENT_CONTROLLER_SCROLL (controller)) == GDK_SCROLL_UNIT_WHEEL;
  double pixels = is_wheel ? gtk_adjustment_get_step_increment (self->vertical) : 1;

  if (self->painter == NULL)
    return GDK_EVENT_PROPAGATE;

  if (modifiers & GDK_SHIFT_MASK)
    move_by (self, (dx + dy) * pixels, 0);
  else if (dy != 0 &&
           ((modifiers & GDK_CONTROL_MASK) || (is_wheel && !is_over_names (self, self->pointer_x))))
    zoom_at (self, pow (ZOOM_STEP, is_wheel ? dy : dy / TOUCHPAD_PIXELS_PER_STEP), self->pointer_x);
  else
    move_by (self, dx * pixels, dy * pixels);
  return GDK_EVENT_STOP;
}

static void
on_pinch_begin (WplTimeline *self)
{
  self->pinched = 1;
}

static void
on_pinch (WplTimeline *self, double scale, GtkGesture *gesture)
{
  double x, y;

  if (self->painter == NULL || scale <= 0 || !gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    return;
  zoom_at (self, self->pinched / scale, x);
  self->pinched = scale;
}

static void
on_motion (WplTimeline *self, double x)
{
  self->pointer_x = x;
}

static void
on_leave (WplTimeline *self)
{
  self->pointer_x = -1;
}

static gpointer
add_controller (WplTimeline *self, gpointer controller)
{
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
  return controller;
}

void
wpl_timeline_init_input (WplTimeline *self)
{
  gpointer drag = add_controller (self, gtk_gesture_drag_new ());
  gpointer click = add_controller (self, gtk_gesture_click_new ());
  gpointer pinch = add_controller (self, gtk_gesture_zoom_new ());
  gpointer motion = add_controller (self, gtk_event_controller_motion_new ());
  gpointer scroll = add_controller (
      self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES));

  self->pointer_x = -1;
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begin), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (on_pinch_begin), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (on_pinch), self);
  g_signal_connect_swapped (motion, "enter", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (scroll, "scroll", G_CALLBACK (on_scroll), self);
}
