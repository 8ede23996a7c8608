/* Prints each slice of a trace as a line of JSON, for the details that `warpline summary` sums up.
 */

#include <stdio.h>

#include "io/wpl-load.h"
#include "model/wpl-text.h"

static void
put_text (GString *out, const char *key, const char *text)
{
  g_string_append_printf (out, "\"%s\": ", key);
  wpl_text_append_json (out, text);
  g_string_append (out, ", ");
}

static const char *
name_of (const WplSlices *slices, WplSliceId id)
{
  return id != WPL_NO_SLICE ? wpl_slice_label (slices, id)->name : "";
}

static void
put_slice (GString *out, WplTrace *trace, WplSliceId id)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  const WplTrack *track = wpl_trace_get_track_of (trace, id);
  const guint8 *args = wpl_trace_get_args (trace, id);
  WplStrings *strings = wpl_trace_get_strings (trace);
  guint count;
  const WplProcess *process = &wpl_trace_get_processes (trace, &count)[track->process];
  WplArg arg;

  g_string_append_c (out, '{');
  put_text (out, "name", name_of (slices, id));
  put_text (out, "category", wpl_slice_label (slices, id)->category);
  put_text (out, "parent", name_of (slices, slices->parent[id]));
  put_text (out, "cause", name_of (slices, slices->cause[id]));
  put_text (out, "pid", process->pid);
  put_text (out, "process", process->name);
  put_text (out, "tid", track->tid);
  put_text (out, "track", track->name);
  g_string_append_printf (out,
                          "\"start\": %" G_GINT64_FORMAT ", \"duration\": %" G_GINT64_FORMAT
                          ", \"instant\": %d, \"unfinished\": %d, \"clipped\": %d, \"args\": {",
                          slices->start[id], slices->duration[id],
                          (slices->flags[id] & WPL_SLICE_INSTANT) != 0,
                          (slices->flags[id] & WPL_SLICE_UNFINISHED) != 0,
                          (slices->flags[id] & WPL_SLICE_CLIPPED) != 0);
  for (const char *comma = ""; wpl_args_next (&args, &arg); comma = ", ")
    {
      wpl_text_append_json (g_string_append (out, comma), wpl_strings_get (strings, arg.key));
      wpl_arg_append_json (&arg, strings, g_string_append (out, ": "));
    }
  g_string_append (out, "}}\n");
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WplTrace) trace = wpl_load (argc > 1 ? argv[1] : "-", NULL, NULL, &error);
  g_autoptr (GString) out = g_string_new (NULL);

  if (trace == NULL)
    {
      fprintf (stderr, "%s\n", error->message);
      return 1;
    }
  for (WplSliceId id = 0; id < wpl_trace_get_slices (trace)->count; id++)
    put_slice (out, trace, id);
  return fputs (out->str, stdout) < 0;
}
