#include "widgets/wpl-code-buffer.h"

#include <adwaita.h>

typedef struct
{
  char *id;
  GtkTextMark *start;
  GtkTextMark *end;
  gboolean is_frayed;
} Span;

struct _WplCodeBuffer
{
  GtkSourceBuffer parent_instance;

  GArray *spans;
};

G_DEFINE_FINAL_TYPE (WplCodeBuffer, wpl_code_buffer, GTK_SOURCE_TYPE_BUFFER)

static guint regions_changed_signal;

static void
follow_style (WplCodeBuffer *self)
{
  gboolean is_dark = adw_style_manager_get_dark (adw_style_manager_get_default ());

  gtk_source_buffer_set_style_scheme (
      GTK_SOURCE_BUFFER (self),
      gtk_source_style_scheme_manager_get_scheme (gtk_source_style_scheme_manager_get_default (),
                                                  is_dark ? "Adwaita-dark" : "Adwaita"));
}

static void
wpl_code_buffer_constructed (GObject *object)
{
  G_OBJECT_CLASS (wpl_code_buffer_parent_class)->constructed (object);

  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (follow_style), object, G_CONNECT_SWAPPED);
  follow_style (WPL_CODE_BUFFER (object));
}

static void
wpl_code_buffer_delete_range (GtkTextBuffer *buffer, GtkTextIter *from, GtkTextIter *to)
{
  GArray *spans = WPL_CODE_BUFFER (buffer)->spans;

  for (guint i = 0; i < spans->len; i++)
    {
      Span *span = &g_array_index (spans, Span, i);
      GtkTextIter first, last;

      gtk_text_buffer_get_iter_at_mark (buffer, &first, span->start);
      gtk_text_buffer_get_iter_at_mark (buffer, &last, span->end);
      gtk_text_iter_backward_char (&last);
      span->is_frayed |=
          gtk_text_iter_in_range (&first, from, to) || gtk_text_iter_in_range (&last, from, to);
    }
  GTK_TEXT_BUFFER_CLASS (wpl_code_buffer_parent_class)->delete_range (buffer, from, to);
}

static void
wpl_code_buffer_finalize (GObject *object)
{
  g_array_unref (WPL_CODE_BUFFER (object)->spans);

  G_OBJECT_CLASS (wpl_code_buffer_parent_class)->finalize (object);
}

static void
wpl_code_buffer_class_init (WplCodeBufferClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = wpl_code_buffer_constructed;
  G_OBJECT_CLASS (klass)->finalize = wpl_code_buffer_finalize;
  GTK_TEXT_BUFFER_CLASS (klass)->delete_range = wpl_code_buffer_delete_range;

  regions_changed_signal = g_signal_new ("regions-changed", WPL_TYPE_CODE_BUFFER, G_SIGNAL_RUN_LAST,
                                         0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
clear_span (gpointer span)
{
  g_free (((Span *) span)->id);
}

static void
wpl_code_buffer_init (WplCodeBuffer *self)
{
  self->spans = g_array_new (FALSE, FALSE, sizeof (Span));
  g_array_set_clear_func (self->spans, clear_span);
}

WplCodeBuffer *
wpl_code_buffer_new (void)
{
  /* Without the implicit newline, saving never adds one that the file did not have. */
  return g_object_new (WPL_TYPE_CODE_BUFFER, "implicit-trailing-newline", FALSE, NULL);
}

/* From the first line's text, after its indentation, to the end of the last line. */
static void
find_bounds (WplCodeBuffer *self, guint first, guint last, GtkTextIter *start, GtkTextIter *end)
{
  gtk_text_buffer_get_iter_at_line (GTK_TEXT_BUFFER (self), start, (int) first - 1);
  while (!gtk_text_iter_ends_line (start) && g_unichar_isspace (gtk_text_iter_get_char (start)))
    gtk_text_iter_forward_char (start);

  gtk_text_buffer_get_iter_at_line (GTK_TEXT_BUFFER (self), end, (int) last - 1);
  if (!gtk_text_iter_ends_line (end))
    gtk_text_iter_forward_to_line_end (end);
}

void
wpl_code_buffer_mark (WplCodeBuffer *self, const WplMarkedLines *region)
{
  GtkTextIter start, end;
  Span span = { g_strdup (region->id) };

  /* The gravities keep lines that are typed just before or after the region out of it. */
  find_bounds (self, region->first, region->last, &start, &end);
  span.start = gtk_text_buffer_create_mark (GTK_TEXT_BUFFER (self), NULL, &start, FALSE);
  span.end = gtk_text_buffer_create_mark (GTK_TEXT_BUFFER (self), NULL, &end, TRUE);
  g_array_append_val (self->spans, span);
  g_signal_emit (self, regions_changed_signal, 0);
}

static void
remove_span (WplCodeBuffer *self, guint index)
{
  const Span *span = &g_array_index (self->spans, Span, index);

  gtk_text_buffer_delete_mark (GTK_TEXT_BUFFER (self), span->start);
  gtk_text_buffer_delete_mark (GTK_TEXT_BUFFER (self), span->end);
  g_array_remove_index (self->spans, index);
  g_signal_emit (self, regions_changed_signal, 0);
}

void
wpl_code_buffer_unmark (WplCodeBuffer *self, const char *id)
{
  for (guint i = 0; i < self->spans->len; i++)
    if (g_str_equal (g_array_index (self->spans, Span, i).id, id))
      {
        remove_span (self, i);
        return;
      }
}

gboolean
wpl_code_buffer_is_intact (WplCodeBuffer *self, const char *id)
{
  for (guint i = 0; i < self->spans->len; i++)
    if (g_str_equal (g_array_index (self->spans, Span, i).id, id))
      return !g_array_index (self->spans, Span, i).is_frayed;
  return FALSE;
}

void
wpl_code_buffer_unmark_all (WplCodeBuffer *self)
{
  while (self->spans->len > 0)
    remove_span (self, self->spans->len - 1);
}

/* Deleting a region's first or last line leaves its mark beside a line that is not its own. */
static gboolean
find_text (WplCodeBuffer *self, const Span *span, GtkTextIter *start, GtkTextIter *last)
{
  gtk_text_buffer_get_iter_at_mark (GTK_TEXT_BUFFER (self), start, span->start);
  gtk_text_buffer_get_iter_at_mark (GTK_TEXT_BUFFER (self), last, span->end);

  while (gtk_text_iter_compare (start, last) < 0 &&
         g_unichar_isspace (gtk_text_iter_get_char (start)))
    gtk_text_iter_forward_char (start);
  if (gtk_text_iter_compare (start, last) >= 0)
    return FALSE;

  while (gtk_text_iter_backward_char (last) && g_unichar_isspace (gtk_text_iter_get_char (last)))
    continue;
  return TRUE;
}

GArray *
wpl_code_buffer_list_regions (WplCodeBuffer *self)
{
  GArray *regions = g_array_new (FALSE, FALSE, sizeof (WplMarkedLines));

  for (guint i = 0; i < self->spans->len; i++)
    {
      const Span *span = &g_array_index (self->spans, Span, i);
      GtkTextIter start, last;

      if (find_text (self, span, &start, &last))
        {
          WplMarkedLines region = { span->id, gtk_text_iter_get_line (&start) + 1,
                                    gtk_text_iter_get_line (&last) + 1 };

          g_array_append_val (regions, region);
        }
    }
  return regions;
}

void
wpl_code_buffer_get_selected_lines (WplCodeBuffer *self, guint *first, guint *last)
{
  GtkTextIter start, end;

  /* Selecting whole lines ends at the start of the next one, which is not meant. */
  if (gtk_text_buffer_get_selection_bounds (GTK_TEXT_BUFFER (self), &start, &end) &&
      gtk_text_iter_starts_line (&end))
    gtk_text_iter_backward_char (&end);
  *first = gtk_text_iter_get_line (&start) + 1;
  *last = gtk_text_iter_get_line (&end) + 1;
}

void
wpl_code_buffer_select_lines (WplCodeBuffer *self, guint first, guint last)
{
  GtkTextIter start, end;

  find_bounds (self, first, last, &start, &end);
  gtk_text_buffer_select_range (GTK_TEXT_BUFFER (self), &start, &end);
}
