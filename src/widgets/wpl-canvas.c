#include "widgets/wpl-canvas.h"

cairo_t *
wpl_canvas_begin (WplCanvas *self, GtkWidget *widget)
{
  int density = gtk_widget_get_scale_factor (widget);
  int width = gtk_widget_get_width (widget) * density;
  int height = gtk_widget_get_height (widget) * density;
  cairo_surface_t **image = &self->images[self->turn];

  if (*image == NULL || cairo_surface_get_reference_count (*image) > 1 ||
      cairo_image_surface_get_width (*image) != width ||
      cairo_image_surface_get_height (*image) != height)
    {
      g_clear_pointer (image, cairo_surface_destroy);
      *image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width, height);
    }
  cairo_surface_set_device_scale (*image, density, density);
  return cairo_create (*image);
}

void
wpl_canvas_end (WplCanvas *self, cairo_t *cr, GtkWidget *widget, GtkSnapshot *snapshot)
{
  cairo_surface_t *image = self->images[self->turn];
  int height = cairo_image_surface_get_height (image);
  gsize stride = cairo_image_surface_get_stride (image);
  g_autoptr (GBytes) pixels = NULL;
  g_autoptr (GdkTexture) texture = NULL;

  cairo_destroy (cr);
  cairo_surface_flush (image);
  self->turn = !self->turn;
  if (cairo_image_surface_get_data (image) == NULL)
    return;

  pixels = g_bytes_new_with_free_func (cairo_image_surface_get_data (image), height * stride,
                                       (GDestroyNotify) cairo_surface_destroy,
                                       cairo_surface_reference (image));
  texture = gdk_memory_texture_new (cairo_image_surface_get_width (image), height,
                                    GDK_MEMORY_DEFAULT, pixels, stride);
  gtk_snapshot_append_texture (
      snapshot, texture,
      &GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget)));
}

void
wpl_canvas_clear (WplCanvas *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (self->images); i++)
    g_clear_pointer (&self->images[i], cairo_surface_destroy);
}
