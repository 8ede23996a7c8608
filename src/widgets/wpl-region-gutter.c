#include "widgets/wpl-region-gutter.h"

#include "widgets/wpl-code-buffer.h"

#define BAR_WIDTH 3
#define BAR_PITCH 4
#define END_GAP 2
#define MAX_DEPTH 3

struct _WplRegionGutter
{
  GtkSourceGutterRenderer parent_instance;

  GArray *regions; /* while a frame is drawn */
};

G_DEFINE_FINAL_TYPE (WplRegionGutter, wpl_region_gutter, GTK_SOURCE_TYPE_GUTTER_RENDERER)

static void
wpl_region_gutter_change_buffer (GtkSourceGutterRenderer *renderer, GtkSourceBuffer *old_buffer)
{
  GtkSourceBuffer *buffer = gtk_source_gutter_renderer_get_buffer (renderer);

  if (old_buffer != NULL)
    g_signal_handlers_disconnect_by_func (old_buffer, gtk_widget_queue_draw, renderer);
  if (!WPL_IS_CODE_BUFFER (buffer))
    return;
  g_signal_connect_object (buffer, "regions-changed", G_CALLBACK (gtk_widget_queue_draw), renderer,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (buffer, "changed", G_CALLBACK (gtk_widget_queue_draw), renderer,
                           G_CONNECT_SWAPPED);
}

static void
wpl_region_gutter_begin (GtkSourceGutterRenderer *renderer, GtkSourceGutterLines *lines)
{
  GtkSourceBuffer *buffer = gtk_source_gutter_renderer_get_buffer (renderer);

  if (WPL_IS_CODE_BUFFER (buffer))
    WPL_REGION_GUTTER (renderer)->regions = wpl_code_buffer_list_regions (WPL_CODE_BUFFER (buffer));
}

static void
wpl_region_gutter_end (GtkSourceGutterRenderer *renderer)
{
  g_clear_pointer (&WPL_REGION_GUTTER (renderer)->regions, g_array_unref);
}

static guint
count_enclosing (const GArray *regions, const WplMarkedLines *inner)
{
  guint count = 0;

  for (guint i = 0; i < regions->len; i++)
    {
      const WplMarkedLines *outer = &g_array_index (regions, WplMarkedLines, i);

      count += outer != inner && outer->first <= inner->first && inner->last <= outer->last;
    }
  return count;
}

static void
wpl_region_gutter_snapshot_line (GtkSourceGutterRenderer *renderer,
                                 GtkSnapshot *snapshot,
                                 GtkSourceGutterLines *lines,
                                 guint index)
{
  const GArray *regions = WPL_REGION_GUTTER (renderer)->regions;
  static const GdkRGBA blue = { 0.21f, 0.52f, 0.89f, 1 };
  guint line = index + 1;
  int y, height;

  gtk_source_gutter_lines_get_line_yrange (
      lines, index, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_CELL, &y, &height);
  for (guint i = 0; regions != NULL && i < regions->len; i++)
    {
      const WplMarkedLines *region = &g_array_index (regions, WplMarkedLines, i);
      int above = line == region->first ? END_GAP : 0;
      int below = line == region->last ? END_GAP : 0;
      guint depth;

      if (line < region->first || line > region->last)
        continue;
      depth = count_enclosing (regions, region);
      gtk_snapshot_append_color (snapshot, &blue,
                                 &GRAPHENE_RECT_INIT (MIN (depth, MAX_DEPTH - 1) * BAR_PITCH,
                                                      y + above, BAR_WIDTH,
                                                      height - above - below));
    }
}

static void
wpl_region_gutter_class_init (WplRegionGutterClass *klass)
{
  GtkSourceGutterRendererClass *renderer_class = GTK_SOURCE_GUTTER_RENDERER_CLASS (klass);

  renderer_class->change_buffer = wpl_region_gutter_change_buffer;
  renderer_class->begin = wpl_region_gutter_begin;
  renderer_class->snapshot_line = wpl_region_gutter_snapshot_line;
  renderer_class->end = wpl_region_gutter_end;
}

static void
wpl_region_gutter_init (WplRegionGutter *self)
{
  gtk_widget_set_size_request (GTK_WIDGET (self), MAX_DEPTH * BAR_PITCH, -1);
}
