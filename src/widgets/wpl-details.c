#include "widgets/wpl-details.h"

#include <glib/gi18n.h>

#include "model/wpl-args.h"
#include "model/wpl-chain.h"
#include "model/wpl-text.h"
#include "widgets/wpl-fact-list.h"
#include "widgets/wpl-remarks.h"
#include "widgets/wpl-slice-title.h"

#define MAX_TITLE_LENGTH 120
#define MAX_LINKS 16
#define MAX_ARGUMENTS 200

struct _WplDetails
{
  AdwBin parent_instance;

  GtkScrolledWindow *scroller;
  GtkLabel *kind;
  GtkLabel *title;
  GtkWidget *hint;
  GtkLabel *remarks;
  GtkWidget *source_button;
  WplFactList *facts;
  GtkListBox *chain;
  WplFactList *arguments;

  WplSelection *selection;
  WplSliceId links[MAX_LINKS];
};

G_DEFINE_FINAL_TYPE (WplDetails, wpl_details, ADW_TYPE_BIN)

static guint slice_activated_signal;
static guint slice_chosen_signal;

static void
describe_trace (WplDetails *self, WplTrace *trace)
{
  g_autofree char *title = wpl_text_printable (wpl_trace_get_name (trace), MAX_TITLE_LENGTH);
  WplRange extent = wpl_trace_get_extent (trace);
  g_auto (GStrv) remarks = wpl_remarks_list (trace);
  g_autofree char *paragraphs = g_strjoinv ("\n\n", remarks);
  guint n_processes, n_tracks, n_gpus = 0;
  const WplProcess *processes = wpl_trace_get_processes (trace, &n_processes);

  wpl_trace_get_tracks (trace, &n_tracks);
  for (guint i = 0; i < n_processes; i++)
    n_gpus += processes[i].kind == WPL_PROCESS_GPU;

  gtk_label_set_text (self->kind, _ ("Trace"));
  gtk_label_set_text (self->title, title);
  wpl_fact_list_take (self->facts, _ ("Length"), wpl_duration_format (extent.end - extent.start));
  wpl_fact_list_take (self->facts, _ ("Events"),
                      g_strdup_printf ("%'u", wpl_trace_get_slices (trace)->count));
  wpl_fact_list_take (self->facts, _ ("Tracks"), g_strdup_printf ("%'u", n_tracks));
  wpl_fact_list_take (self->facts, _ ("GPUs"), g_strdup_printf ("%'u", n_gpus));
  gtk_label_set_text (self->remarks, paragraphs);
  gtk_widget_set_visible (GTK_WIDGET (self->remarks), remarks[0] != NULL);
}

static void
add_times (WplDetails *self, WplTrace *trace, WplSliceId slice)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  WplSliceFlags flags = slices->flags[slice];

  if (!(flags & WPL_SLICE_INSTANT))
    wpl_fact_list_take (self->facts, _ ("Duration"),
                        wpl_duration_format_exact (slices->duration[slice]));
  if (flags & WPL_SLICE_UNTIMED)
    wpl_fact_list_add (self->facts, _ ("Start"), _ ("Lost by the profiler"));
  else if (flags & WPL_SLICE_CLIPPED)
    wpl_fact_list_add (self->facts, _ ("Start"), _ ("Before the recording"));
  else
    wpl_fact_list_take (
        self->facts, _ ("Start"),
        wpl_duration_format_exact (slices->start[slice] - wpl_trace_get_extent (trace).start));
  if (flags & WPL_SLICE_UNFINISHED)
    wpl_fact_list_add (self->facts, _ ("End"), _ ("Unfinished when the trace ended"));
}

static void
add_facts (WplDetails *self, WplTrace *trace, WplSliceId slice)
{
  const WplLabel *label = wpl_slice_label (wpl_trace_get_slices (trace), slice);
  const WplTrack *track = wpl_trace_get_track_of (trace, slice);

  add_times (self, trace, slice);
  wpl_fact_list_take (self->facts, _ ("Track"), wpl_track_dup_title (track));
  wpl_fact_list_take (
      self->facts, _ ("Process"),
      wpl_process_dup_title (&wpl_trace_get_processes (trace, NULL)[track->process]));
  if (*label->category != '\0' && label->kind != WPL_KIND_REGION)
    wpl_fact_list_add (self->facts, _ ("Category"), label->category);
  if (g_utf8_strlen (label->name, -1) > MAX_TITLE_LENGTH)
    wpl_fact_list_add (self->facts, _ ("Full name"), label->name);
}

static void
add_link (WplDetails *self, const WplSlices *slices, WplSliceId slice)
{
  g_autofree char *title = wpl_slice_title_new (wpl_slice_label (slices, slice), MAX_TITLE_LENGTH);
  g_autofree char *duration = wpl_duration_format (slices->duration[slice]);
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "spacing", 8, "tooltip-text", title, NULL);

  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_LABEL, "label", title, "xalign", 0.0, "hexpand", TRUE,
                                "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL));
  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_LABEL, "label", duration, "css-classes",
                                (const char *[]){ "dim-label", "numeric", NULL }, NULL));
  gtk_list_box_append (self->chain, box);
}

/* Of a Python stack only the innermost frame is listed, or it would crowd out the regions. */
static void
add_chain (WplDetails *self, const WplSlices *slices, WplSliceId slice)
{
  WplChain chain = { slice };
  gboolean has_frame = FALSE;
  guint n_links = 0;

  while (n_links < MAX_LINKS && wpl_chain_step (&chain, slices))
    {
      gboolean is_frame = wpl_slice_kind (slices, chain.slice) == WPL_KIND_PYTHON;

      if (is_frame && has_frame)
        continue;
      has_frame |= is_frame;
      self->links[n_links++] = chain.slice;
      add_link (self, slices, chain.slice);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->chain), n_links > 0);
}

static void
add_arguments (WplDetails *self, WplTrace *trace, WplSliceId slice)
{
  WplStrings *strings = wpl_trace_get_strings (trace);
  const guint8 *list = wpl_trace_get_args (trace, slice);
  guint count = 0;
  WplArg arg;

  while (wpl_args_next (&list, &arg))
    if (count++ < MAX_ARGUMENTS)
      wpl_fact_list_take (self->arguments, wpl_strings_get (strings, arg.key),
                          wpl_arg_to_text (&arg, strings));
  if (count > MAX_ARGUMENTS)
    wpl_fact_list_take (self->arguments, _ ("Not shown"),
                        g_strdup_printf ("%'u", count - MAX_ARGUMENTS));
}

static gboolean
leads_to_source (const WplSlices *slices, WplSliceId slice)
{
  WplChain chain = { slice };

  while (wpl_slice_label (slices, chain.slice)->site == NULL)
    if (!wpl_chain_step (&chain, slices))
      return FALSE;
  return TRUE;
}

static void
describe_slice (WplDetails *self, WplTrace *trace, WplSliceId slice)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  g_autofree char *title = wpl_slice_title_new (wpl_slice_label (slices, slice), MAX_TITLE_LENGTH);

  gtk_label_set_text (self->kind, wpl_kind_get_title (wpl_slice_kind (slices, slice)));
  gtk_label_set_text (self->title, title);
  gtk_widget_set_visible (self->source_button, leads_to_source (slices, slice));
  add_facts (self, trace, slice);
  add_chain (self, slices, slice);
  add_arguments (self, trace, slice);
}

static void
refresh (WplDetails *self)
{
  WplTrace *trace = wpl_selection_get_trace (self->selection);
  WplSliceId slice = wpl_selection_get_slice (self->selection);
  GtkListBoxRow *row;

  wpl_fact_list_clear (self->facts);
  wpl_fact_list_clear (self->arguments);
  while ((row = gtk_list_box_get_row_at_index (self->chain, 0)) != NULL)
    gtk_list_box_remove (self->chain, GTK_WIDGET (row));
  gtk_widget_set_visible (GTK_WIDGET (self->chain), FALSE);
  gtk_widget_set_visible (self->source_button, FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->remarks), FALSE);
  gtk_widget_set_visible (self->hint, slice == WPL_NO_SLICE);
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);

  if (slice != WPL_NO_SLICE)
    describe_slice (self, trace, slice);
  else if (trace != NULL)
    describe_trace (self, trace);
}

void
wpl_details_set_selection (WplDetails *self, WplSelection *selection)
{
  g_return_if_fail (WPL_IS_DETAILS (self) && self->selection == NULL);

  self->selection = g_object_ref (selection);
  g_signal_connect_object (selection, "notify::slice", G_CALLBACK (refresh), self,
                           G_CONNECT_SWAPPED);
  refresh (self);
}

static void
on_link_activated (WplDetails *self, GtkListBoxRow *row)
{
  wpl_selection_set_slice (self->selection, self->links[gtk_list_box_row_get_index (row)]);
  g_signal_emit (self, slice_chosen_signal, 0);
}

static void
on_source_clicked (WplDetails *self)
{
  g_signal_emit (self, slice_activated_signal, 0);
}

/* The pane shows only the start of what is very long; this gives all of it. */
static void
on_copy_clicked (WplDetails *self)
{
  WplTrace *trace = wpl_selection_get_trace (self->selection);
  WplStrings *strings = wpl_trace_get_strings (trace);
  const guint8 *list = wpl_trace_get_args (trace, wpl_selection_get_slice (self->selection));
  g_autoptr (GString) json = g_string_new ("{");
  WplArg arg;

  while (wpl_args_next (&list, &arg))
    {
      wpl_text_append_json (g_string_append (json, json->len > 1 ? ",\n  " : "\n  "),
                            wpl_strings_get (strings, arg.key));
      wpl_arg_append_json (&arg, strings, g_string_append (json, ": "));
    }
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)),
                          g_string_append (json, "\n}\n")->str);
}

static void
wpl_details_dispose (GObject *object)
{
  WplDetails *self = WPL_DETAILS (object);

  if (self->selection != NULL)
    g_signal_handlers_disconnect_by_data (self->selection, self);
  g_clear_object (&self->selection);

  G_OBJECT_CLASS (wpl_details_parent_class)->dispose (object);
}

static void
wpl_details_class_init (WplDetailsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = wpl_details_dispose;

  slice_activated_signal = g_signal_new ("slice-activated", WPL_TYPE_DETAILS, G_SIGNAL_RUN_LAST, 0,
                                         NULL, NULL, NULL, G_TYPE_NONE, 0);
  slice_chosen_signal = g_signal_new ("slice-chosen", WPL_TYPE_DETAILS, G_SIGNAL_RUN_LAST, 0, NULL,
                                      NULL, NULL, G_TYPE_NONE, 0);

  g_type_ensure (WPL_TYPE_FACT_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/warpline/Warpline/ui/wpl-details.ui");
  gtk_widget_class_bind_template_child (widget_class, WplDetails, scroller);
  gtk_widget_class_bind_template_child (widget_class, WplDetails, kind);
  gtk_widget_class_bind_template_child (widget_class, WplDetails, title);
  gtk_widget_class_bind_template_child (widget_class, WplDetails, hint);
  gtk_widget_class_bind_template_child (widget_class, WplDetails, remarks);
  gtk_widget_class_bind_template_child (widget_class, WplDetails, source_button);
  gtk_widget_class_bind_template_child (widget_class, WplDetails, facts);
  gtk_widget_class_bind_template_child (widget_class, WplDetails, chain);
  gtk_widget_class_bind_template_child (widget_class, WplDetails, arguments);
  gtk_widget_class_bind_template_callback (widget_class, on_link_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_source_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_copy_clicked);
}

static void
wpl_details_init (WplDetails *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
