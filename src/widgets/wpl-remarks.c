#include "widgets/wpl-remarks.h"

#include "model/wpl-text.h"

#define MAX_NOTE_LENGTH 600

GStrv
wpl_remarks_list (WplTrace *trace)
{
  const WplWarnings *warnings = wpl_trace_get_warnings (trace);
  GPtrArray *remarks = g_ptr_array_new ();
  guint n_notes;
  const WplEntry *notes = wpl_trace_get_notes (trace, &n_notes);

  for (WplWarningCause cause = 0; cause < WPL_N_WARNINGS; cause++)
    if (warnings->of[cause].count != 0)
      g_ptr_array_add (remarks, wpl_warnings_describe (warnings, cause));
  for (guint i = 0; i < n_notes; i++)
    g_ptr_array_add (remarks, wpl_text_printable (notes[i].text, MAX_NOTE_LENGTH));
  g_ptr_array_add (remarks, NULL);
  return (GStrv) g_ptr_array_free (remarks, FALSE);
}
