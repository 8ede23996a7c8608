#include "config.h"

#include "cli/wpl-cli.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>

#include "model/wpl-error.h"
#include "model/wpl-text.h"

static gboolean is_quiet;

/* Always as UTF-8: GLib's own printing turns quotes and units into question marks in the C locale,
 * which is what servers have. */
static void
print_message (const char *message)
{
  g_autofree char *printable = wpl_text_printable (message, 0);

  fprintf (stderr, "warpline: %s\n", printable);
}

static void
print_log (const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
  print_message (message);
}

/* The first -V shows what Warpline does; the second, its libraries' debug messages too. */
static gboolean
raise_verbosity (const char *option, const char *value, gpointer data, GError **error)
{
  static int verbosity;

  g_log_writer_default_set_use_stderr (TRUE);
  g_log_set_debug_enabled (++verbosity > 1);
  g_log_set_handler (G_LOG_DOMAIN, G_LOG_LEVEL_DEBUG, print_log, NULL);
  return TRUE;
}

const GOptionEntry wpl_cli_verbosity_entries[] = {
  { "quiet", 'q', 0, G_OPTION_ARG_NONE, &is_quiet, N_ ("Print only results and errors"), NULL },
  { "verbose", 'V', G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, raise_verbosity,
    N_ ("Say more; may be repeated"), NULL },
  { NULL },
};

GStrv
wpl_cli_parse (GOptionContext *context, GStrv words)
{
  g_auto (GStrv) rest = g_strdupv (words);
  g_autoptr (GError) error = NULL;

  g_option_context_set_translation_domain (context, GETTEXT_PACKAGE);
  g_option_context_add_main_entries (context, wpl_cli_verbosity_entries, GETTEXT_PACKAGE);
  if (!g_option_context_parse_strv (context, &rest, &error))
    {
      wpl_cli_fail_usage ("%s", error->message);
      return NULL;
    }
  return g_strdupv (rest + 1 + (g_strcmp0 (rest[1], "--") == 0));
}

int
wpl_cli_fail (const GError *error)
{
  if (g_error_matches (error, WPL_ERROR, WPL_ERROR_BAD_OPTION))
    return wpl_cli_fail_usage ("%s", error->message);

  print_message (error->message);
  return WPL_EXIT_FAILED;
}

int
wpl_cli_fail_usage (const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  print_message (message);
  fprintf (stderr, _ ("Try “%s --help”.\n"), g_get_prgname ());
  return WPL_EXIT_USAGE;
}

int
wpl_cli_print (const GString *result)
{
  g_autofree char *message = NULL;

  if (fwrite (result->str, 1, result->len, stdout) == result->len && fflush (stdout) == 0)
    return WPL_EXIT_DONE;

  message = g_strdup_printf (_ ("Cannot write the result: %s"), g_strerror (errno));
  print_message (message);
  return WPL_EXIT_FAILED;
}

void
wpl_cli_inform (const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  if (!is_quiet)
    print_message (message);
}

gboolean
wpl_cli_is_quiet (void)
{
  return is_quiet;
}
