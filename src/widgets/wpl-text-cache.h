/* Shaped text, kept from frame to frame: shaping a name costs many times as much as drawing it. */

#pragma once

#include <pango/pangocairo.h>

typedef struct _WplTextCache WplTextCache;

/* The text is a little smaller than @context's font. */
WplTextCache *wpl_text_cache_new (PangoContext *context);
void wpl_text_cache_free (WplTextCache *self);

int wpl_text_cache_get_line_height (WplTextCache *self);

/* A layout lasts until the next is added. @key is any pointer that stands for the text. */
PangoLayout *wpl_text_cache_lookup (WplTextCache *self, gconstpointer key);
PangoLayout *wpl_text_cache_add (WplTextCache *self, gconstpointer key, const char *text);

/* For text that changes with every frame. The layout lasts until the next such call. */
PangoLayout *wpl_text_cache_shape_once (WplTextCache *self, const char *text);
