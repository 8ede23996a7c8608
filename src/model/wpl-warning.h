/* What a reader had to repair or leave out. */

#pragma once

#include <glib.h>

typedef enum
{
  WPL_WARNING_INVALID_UTF8,
  WPL_WARNING_CONTROL_CHARACTER,
  WPL_WARNING_INVALID_ESCAPE,
  WPL_WARNING_UNESCAPED_QUOTE,
  WPL_WARNING_NOT_A_NUMBER,
  WPL_WARNING_MISSING_VALUE,
  WPL_WARNING_TRUNCATED,
  WPL_WARNING_DAMAGED_COMPRESSION,
  WPL_WARNING_BAD_DURATION,
  WPL_WARNING_ZERO_TIMESTAMP,
  WPL_WARNING_UNFINISHED,
  WPL_WARNING_END_WITHOUT_BEGIN,
  WPL_WARNING_MISSING_TIME,
  WPL_WARNING_UNREADABLE_EVENT,
  WPL_WARNING_STRAY_TEXT,
  WPL_WARNING_DAMAGED_CHUNK,
  WPL_WARNING_DROPPED_RECORDS,
  WPL_WARNING_COLLECTOR_STOPPED,
  WPL_WARNING_INTERRUPTED,
  WPL_N_WARNINGS,
} WplWarningCause;

typedef struct
{
  guint64 count;
  guint64 offset; /* of the first case, in the decompressed data */
} WplWarning;

typedef struct
{
  WplWarning of[WPL_N_WARNINGS];
} WplWarnings;

void wpl_warnings_add (WplWarnings *self, WplWarningCause cause, guint64 count, guint64 offset);
void wpl_warnings_merge (WplWarnings *self, const WplWarnings *other);
gboolean wpl_warnings_is_empty (const WplWarnings *self);

/* The fixed spelling that scripts see. */
const char *wpl_warning_cause_get_id (WplWarningCause cause);

/* A sentence with the cause, what was done about it, the count and the offset. */
char *wpl_warnings_describe (const WplWarnings *self, WplWarningCause cause);
