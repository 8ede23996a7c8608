#include "config.h"

#include "cli/wpl-cli.h"

#include <glib/gi18n.h>

#include "capture/wpl-doctor.h"
#include "model/wpl-text.h"

int
wpl_command_doctor (GStrv words)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (GPtrArray) checks = NULL;
  g_auto (GStrv) rest = NULL;

  g_option_context_set_summary (
      context, N_ ("Say what can be recorded on this machine, and how to mend the rest."));
  rest = wpl_cli_parse (context, words);
  if (rest == NULL)
    return WPL_EXIT_USAGE;
  if (rest[0] != NULL)
    return wpl_cli_fail_usage (_ ("Unexpected “%s”"), rest[0]);

  checks = wpl_doctor_examine ();
  for (guint i = 0; i < checks->len; i++)
    {
      const WplCheck *check = checks->pdata[i];
      g_autofree char *finding = wpl_text_printable (check->finding, 0);

      g_string_append_printf (out, "%s %s: %s\n", check->cure == NULL ? "✓" : "✗", check->subject,
                              finding);
      if (check->cure != NULL)
        g_string_append_printf (out, "  %s\n", check->cure);
    }
  return wpl_cli_print (out);
}
