#include "config.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "capture/wpl-installation.h"
#include "cli/wpl-cli.h"

static const struct
{
  const char *name;
  int (*run) (GStrv words);
  const char *job;
} commands[] = {
  { "region", wpl_command_region, N_ ("Add, remove and list the regions of a workspace") },
  { "trace", wpl_command_trace, N_ ("Record a command") },
  { "summary", wpl_command_summary, N_ ("Print the figures of a trace or recording") },
  { "convert", wpl_command_convert, N_ ("Write a trace or recording as Chrome JSON") },
  { "doctor", wpl_command_doctor, N_ ("Say what can be recorded on this machine") },
};

static char *
list_commands (void)
{
  GString *text = g_string_new (_ (
      "Profile PyTorch and CUDA programs. Without a command, opens the desktop app.\n\nCommands:"));

  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    g_string_append_printf (text, "\n  %-9s %s", commands[i].name, _ (commands[i].job));
  return g_string_free (text, FALSE);
}

static int
print_version (void)
{
  g_autoptr (GString) text = g_string_new ("warpline " WPL_VERSION "\n");

  return wpl_cli_print (text);
}

static void
print_as_utf8 (const char *text)
{
  fputs (text, stdout);
}

int
main (int argc, char **argv)
{
  gboolean wants_version = FALSE, wants_specs = FALSE, wants_example = FALSE;
  const GOptionEntry entries[] = {
    { "version", 'v', 0, G_OPTION_ARG_NONE, &wants_version, N_ ("Print the version"), NULL },
    { "specs", 's', 0, G_OPTION_ARG_NONE, &wants_specs, N_ ("Describe this machine"), NULL },
    { "example", 0, 0, G_OPTION_ARG_NONE, &wants_example,
      N_ ("Open the app on the example workspace"), NULL },
    { NULL },
  };
  g_autoptr (GOptionContext) context = g_option_context_new (N_ ("[FOLDER | TRACE… | COMMAND…]"));
  g_autofree char *summary = NULL;
  g_auto (GStrv) words = NULL;

  g_set_prgname ("warpline");
  g_set_print_handler (print_as_utf8);
  wpl_installation_init_language ();

  summary = list_commands ();
  g_option_context_set_summary (context, summary);
  g_option_context_set_strict_posix (context, TRUE);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  words = wpl_cli_parse (context, argv);
  if (words == NULL)
    return WPL_EXIT_USAGE;
  if (wants_version)
    return print_version ();
  if (wants_specs)
    return wpl_cli_print_specs ();

  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_strcmp0 (words[0], commands[i].name) == 0)
      {
        g_autofree char *name = g_strconcat ("warpline ", commands[i].name, NULL);

        g_set_prgname (name);
        return commands[i].run (words);
      }
  return wpl_cli_open_app (words, wants_example);
}
