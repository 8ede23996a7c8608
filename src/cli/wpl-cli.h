/* What the commands share. Results go to stdout, everything else to stderr. */

#pragma once

#include <glib.h>

enum
{
  WPL_EXIT_DONE = 0,
  WPL_EXIT_FAILED = 1,
  WPL_EXIT_USAGE = 2,
};

/* Each takes its own name as the first word, and returns the exit status. */
int wpl_command_convert (GStrv words);
int wpl_command_doctor (GStrv words);
int wpl_command_region (GStrv words);
int wpl_command_summary (GStrv words);
int wpl_command_trace (GStrv words);

/* Replaces the process with the desktop app, and returns only if that fails. */
int wpl_cli_open_app (GStrv paths, gboolean open_example);
int wpl_cli_print_specs (void);

/* -q and -V, which are accepted before and after a command's name. */
extern const GOptionEntry wpl_cli_verbosity_entries[];

/* Returns the words that are not options, or NULL after saying what is wrong. */
GStrv wpl_cli_parse (GOptionContext *context, GStrv words);

/* These print and return the exit status. */
int wpl_cli_fail (const GError *error);
int wpl_cli_fail_usage (const char *format, ...) G_GNUC_PRINTF (1, 2);
int wpl_cli_print (const GString *result);

/* Shown unless -q was given. */
void wpl_cli_inform (const char *format, ...) G_GNUC_PRINTF (1, 2);
gboolean wpl_cli_is_quiet (void);
