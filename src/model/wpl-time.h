/* Times are int64 nanoseconds everywhere. */

#pragma once

#include <glib.h>

#define WPL_MICROSECOND G_GINT64_CONSTANT (1000)
#define WPL_MILLISECOND (1000 * WPL_MICROSECOND)
#define WPL_SECOND (1000 * WPL_MILLISECOND)
#define WPL_MINUTE (60 * WPL_SECOND)
#define WPL_HOUR (60 * WPL_MINUTE)

/* 146 years. Within plus or minus this, the difference of two times cannot overflow. */
#define WPL_TIME_MAX ((G_GINT64_CONSTANT (1) << 62) - 1)

typedef struct
{
  gint64 start;
  gint64 end;
} WplRange;

/* Totals stick at the largest value rather than wrap. */
static inline void
wpl_time_accumulate (gint64 *total, gint64 duration)
{
  if (__builtin_add_overflow (*total, duration, total))
    *total = G_MAXINT64;
}

/* Three or four significant digits and a unit: "412 µs", "1.25 s". */
char *wpl_duration_format (gint64 duration);

/* Every digit that is not a trailing zero, in the largest unit that fits: "1.250031 s". */
char *wpl_duration_format_exact (gint64 duration);

/* Reads "250ms", "1.5s", "2m", "1h", or bare seconds. */
gboolean wpl_duration_parse (const char *text, gint64 *duration, GError **error);

/* Reads a moment on the ruler, such as "1.000000001s" or "250 µs", exactly. Bare numbers are
 * seconds; a part of a nanosecond is refused. */
gboolean wpl_time_parse (const char *text, gint64 *time, GError **error);
