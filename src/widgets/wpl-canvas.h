/* Lets Cairo draw a widget into memory, and hands the result to GTK as one texture. That is several
 * times quicker than a Cairo render node. */

#pragma once

#include <gtk/gtk.h>

/* Zero-filled, it is ready for use. GTK holds the last frame while the next is drawn, so two
 * images take turns. */
typedef struct
{
  cairo_surface_t *images[2];
  guint turn;
} WplCanvas;

/* The image still holds an earlier frame, so all of it has to be painted. */
cairo_t *wpl_canvas_begin (WplCanvas *self, GtkWidget *widget);

/* Takes @cr. */
void wpl_canvas_end (WplCanvas *self, cairo_t *cr, GtkWidget *widget, GtkSnapshot *snapshot);

void wpl_canvas_clear (WplCanvas *self);
