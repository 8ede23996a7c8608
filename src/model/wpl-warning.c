#include "model/wpl-warning.h"

#include <glib/gi18n.h>

static const struct
{
  const char *id;
  const char *description;
} causes[WPL_N_WARNINGS] = {
  [WPL_WARNING_INVALID_UTF8] = { "invalid_utf8", N_ ("Bytes that are not UTF-8 were replaced") },
  [WPL_WARNING_CONTROL_CHARACTER] = { "control_character",
                                      N_ ("Raw control characters in text were kept") },
  [WPL_WARNING_INVALID_ESCAPE] = { "invalid_escape",
                                   N_ ("Backslashes that are not escapes were read as text") },
  [WPL_WARNING_UNESCAPED_QUOTE] = { "unescaped_quote",
                                    N_ ("Bare quotes inside text were kept as part of it") },
  [WPL_WARNING_NOT_A_NUMBER] = { "not_a_number",
                                 N_ ("Values such as nan and inf were kept as text") },
  [WPL_WARNING_MISSING_VALUE] = { "missing_value", N_ ("Keys without a value were read as null") },
  [WPL_WARNING_TRUNCATED] = { "truncated",
                              N_ ("The data is cut short; all complete events were kept") },
  [WPL_WARNING_DAMAGED_COMPRESSION] = { "damaged_compression",
                                        N_ ("The compressed data is damaged; what came before the "
                                            "damage was kept") },
  [WPL_WARNING_BAD_DURATION] = { "bad_duration", N_ ("Slices with a negative or impossible length "
                                                     "were kept with length 0") },
  [WPL_WARNING_ZERO_TIMESTAMP] = { "zero_timestamp", N_ ("Slices that lost their time sit at 0, "
                                                         "outside the first view") },
  [WPL_WARNING_UNFINISHED] = { "unfinished", N_ ("Slices that never ended were extended to the end "
                                                 "of the trace") },
  [WPL_WARNING_END_WITHOUT_BEGIN] = { "end_without_begin",
                                      N_ ("Ends of slices that never began were skipped") },
  [WPL_WARNING_MISSING_TIME] = { "missing_time",
                                 N_ ("Events without a usable time or length were skipped") },
  [WPL_WARNING_UNREADABLE_EVENT] = { "unreadable_event",
                                     N_ ("Events that could not be read were skipped") },
  [WPL_WARNING_STRAY_TEXT] = { "stray_text",
                               N_ ("Text outside the events could not be read and was skipped") },
  [WPL_WARNING_DAMAGED_CHUNK] = { "damaged_chunk",
                                  N_ ("Damaged parts of the recording were skipped") },
  [WPL_WARNING_DROPPED_RECORDS] = { "dropped_records", N_ ("CUPTI dropped GPU records") },
  [WPL_WARNING_COLLECTOR_STOPPED] = { "collector_stopped", N_ ("Recording stopped early in a "
                                                               "process that could not write") },
  [WPL_WARNING_INTERRUPTED] = { "interrupted", N_ ("The recording is still running, or Warpline "
                                                   "was killed during it") },
};

void
wpl_warnings_add (WplWarnings *self, WplWarningCause cause, guint64 count, guint64 offset)
{
  WplWarning *warning = &self->of[cause];

  if (count == 0)
    return;
  warning->offset = warning->count == 0 ? offset : MIN (warning->offset, offset);
  warning->count += count;
}

void
wpl_warnings_merge (WplWarnings *self, const WplWarnings *other)
{
  for (WplWarningCause cause = 0; cause < WPL_N_WARNINGS; cause++)
    wpl_warnings_add (self, cause, other->of[cause].count, other->of[cause].offset);
}

gboolean
wpl_warnings_is_empty (const WplWarnings *self)
{
  for (WplWarningCause cause = 0; cause < WPL_N_WARNINGS; cause++)
    if (self->of[cause].count != 0)
      return FALSE;
  return TRUE;
}

const char *
wpl_warning_cause_get_id (WplWarningCause cause)
{
  return causes[cause].id;
}

char *
wpl_warnings_describe (const WplWarnings *self, WplWarningCause cause)
{
  unsigned long count = self->of[cause].count;

  /* From here on the causes concern a whole recording, not a place in a file. */
  if (cause >= WPL_WARNING_DROPPED_RECORDS)
    return g_strdup_printf (ngettext ("%s (%'lu case)", "%s (%'lu cases)", count),
                            _ (causes[cause].description), count);
  return g_strdup_printf (
      ngettext ("%s (%'lu case, at byte %'lu)", "%s (%'lu cases, the first at byte %'lu)", count),
      _ (causes[cause].description), count, (unsigned long) self->of[cause].offset);
}
