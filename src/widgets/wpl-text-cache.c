#include "widgets/wpl-text-cache.h"

#define MAX_LAYOUTS 4096

struct _WplTextCache
{
  PangoLayout *scratch;
  GHashTable *layouts;
  int line_height;
};

WplTextCache *
wpl_text_cache_new (PangoContext *context)
{
  WplTextCache *self = g_new0 (WplTextCache, 1);
  PangoAttrList *attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_scale_new (PANGO_SCALE_SMALL));
  pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));
  self->scratch = pango_layout_new (context);
  pango_layout_set_attributes (self->scratch, attributes);
  pango_attr_list_unref (attributes);

  self->layouts = g_hash_table_new_full (NULL, NULL, NULL, g_object_unref);
  pango_layout_get_pixel_size (wpl_text_cache_shape_once (self, "0"), NULL, &self->line_height);
  return self;
}

void
wpl_text_cache_free (WplTextCache *self)
{
  g_object_unref (self->scratch);
  g_hash_table_unref (self->layouts);
  g_free (self);
}

int
wpl_text_cache_get_line_height (WplTextCache *self)
{
  return self->line_height;
}

PangoLayout *
wpl_text_cache_lookup (WplTextCache *self, gconstpointer key)
{
  return g_hash_table_lookup (self->layouts, key);
}

PangoLayout *
wpl_text_cache_add (WplTextCache *self, gconstpointer key, const char *text)
{
  PangoLayout *layout = pango_layout_copy (wpl_text_cache_shape_once (self, text));

  if (g_hash_table_size (self->layouts) >= MAX_LAYOUTS)
    g_hash_table_remove_all (self->layouts);
  g_hash_table_insert (self->layouts, (gpointer) key, layout);
  return layout;
}

PangoLayout *
wpl_text_cache_shape_once (WplTextCache *self, const char *text)
{
  pango_layout_set_text (self->scratch, text, -1);
  return self->scratch;
}
