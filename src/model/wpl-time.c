#include "model/wpl-time.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <math.h>

#include "model/wpl-error.h"

typedef struct
{
  const char *symbol;
  gint64 size;
  int decimals;
} Unit;

static const Unit *
largest_unit (double magnitude)
{
  static const Unit units[] = {
    { "s", WPL_SECOND, 9 },
    { "ms", WPL_MILLISECOND, 6 },
    { "µs", WPL_MICROSECOND, 3 },
    { "ns", 1, 0 },
  };
  const Unit *unit = units;

  while (unit->size > 1 && magnitude < (double) unit->size)
    unit++;
  return unit;
}

char *
wpl_duration_format (gint64 duration)
{
  /* 999.7 µs rounds up, so it belongs to the next unit. */
  double magnitude = fabs ((double) duration) * 1.0005;
  const Unit *unit = largest_unit (magnitude);
  double scaled = magnitude / (double) unit->size;
  int decimals = scaled >= 100 ? 0 : scaled >= 10 ? 1 : 2;

  return g_strdup_printf ("%.*f %s", MIN (decimals, unit->decimals),
                          (double) duration / (double) unit->size, unit->symbol);
}

char *
wpl_duration_format_exact (gint64 duration)
{
  guint64 magnitude = duration < 0 ? -(guint64) duration : (guint64) duration;
  const Unit *unit = largest_unit ((double) magnitude);
  guint64 fraction = magnitude % unit->size;
  int decimals = unit->decimals;
  GString *text = g_string_new (duration < 0 ? "-" : "");

  g_string_append_printf (text, "%" G_GUINT64_FORMAT, magnitude / unit->size);
  if (fraction != 0)
    {
      for (; fraction % 10 == 0; fraction /= 10)
        decimals--;
      g_string_append_printf (text, "%s%0*" G_GUINT64_FORMAT, localeconv ()->decimal_point,
                              decimals, fraction);
    }
  g_string_append_printf (text, " %s", unit->symbol);
  return g_string_free (text, FALSE);
}

gboolean
wpl_duration_parse (const char *text, gint64 *duration, GError **error)
{
  static const Unit units[] = {
    { "", WPL_SECOND, 0 },  { "ms", WPL_MILLISECOND, 0 }, { "s", WPL_SECOND, 0 },
    { "m", WPL_MINUTE, 0 }, { "h", WPL_HOUR, 0 },
  };
  g_autofree char *trimmed = g_strstrip (g_strdup (text));
  g_autofree char *digits = g_strndup (trimmed, strspn (trimmed, "0123456789."));
  const char *symbol = g_strchug (trimmed + strlen (digits));
  char *rest;
  double count = g_ascii_strtod (digits, &rest);

  for (guint i = 0; rest != digits && *rest == '\0' && i < G_N_ELEMENTS (units); i++)
    {
      double nanoseconds = count * (double) units[i].size;

      if (!g_str_equal (symbol, units[i].symbol))
        continue;
      if (nanoseconds > 0 && (nanoseconds < WPL_MILLISECOND || nanoseconds > 10000 * WPL_HOUR))
        {
          g_set_error (error, WPL_ERROR, WPL_ERROR_BAD_OPTION,
                       _ ("“%s” is out of range: use 0, or from 1ms to 10000h"), text);
          return FALSE;
        }
      *duration = llround (nanoseconds);
      return TRUE;
    }

  g_set_error (error, WPL_ERROR, WPL_ERROR_BAD_OPTION,
               _ ("“%s” is not a duration: write it like 500ms, 10s, 1.5m or 1h"), text);
  return FALSE;
}

/* In nanoseconds, or 0 for no unit. */
static gint64
find_unit_size (const char *symbol)
{
  /* The micro sign and the Greek letter look alike. */
  static const Unit units[] = {
    { "ns", 1 },
    { "us", WPL_MICROSECOND },
    { "\u00B5s", WPL_MICROSECOND },
    { "\u03BCs", WPL_MICROSECOND },
    { "ms", WPL_MILLISECOND },
    { "s", WPL_SECOND },
    { "", WPL_SECOND },
    { "m", WPL_MINUTE },
    { "h", WPL_HOUR },
  };

  for (guint i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_str_equal (symbol, units[i].symbol))
      return units[i].size;
  return 0;
}

static gboolean
refuse_time (const char *format, const char *text, GError **error)
{
  g_set_error (error, WPL_ERROR, WPL_ERROR_BAD_OPTION, format, text);
  return FALSE;
}

gboolean
wpl_time_parse (const char *text, gint64 *time, GError **error)
{
  g_autofree char *whole = g_strstrip (g_strdup (text));
  gsize n_whole = strspn (whole, G_CSET_DIGITS);
  char *decimals = whole + n_whole + (whole[n_whole] == '.');
  gsize n_decimals = strspn (decimals, G_CSET_DIGITS);
  gint64 size = find_unit_size (g_strchug (decimals + n_decimals));
  gint64 count = 0, part = 0;

  if (size == 0 || n_whole + n_decimals == 0)
    return refuse_time (_ ("“%s” is not a time: write it like 250ns, 40us, 1.5ms, 2s, 3m or 1h"),
                        text, error);

  /* Long multiplication from the last digit, so that nothing overflows or is rounded. */
  for (gsize i = n_decimals; i-- > 0; part /= 10)
    if ((part += (decimals[i] - '0') * size) % 10 != 0)
      return refuse_time (_ ("“%s” is finer than a nanosecond"), text, error);

  for (gsize i = 0; i < n_whole; i++)
    if (count > WPL_TIME_MAX / 10 ||
        (count = count * 10 + (whole[i] - '0')) > (WPL_TIME_MAX - part) / size)
      return refuse_time (_ ("“%s” is longer than any trace"), text, error);

  *time = count * size + part;
  return TRUE;
}
