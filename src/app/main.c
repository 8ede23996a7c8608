#include "config.h"

#include <glib/gi18n.h>

#include "app/wpl-application.h"
#include "capture/wpl-installation.h"

int
main (int argc, char **argv)
{
  g_autoptr (WplApplication) application = NULL;

  g_set_prgname (WPL_APP_ID);
  g_set_application_name ("Warpline");
  wpl_installation_init_language ();

  if (!gtk_init_check ())
    {
      g_printerr ("warpline: %s\n", _ ("The desktop app needs a display, and none could be opened. "
                                       "The commands in “warpline --help” need none."));
      return EXIT_FAILURE;
    }

  application = wpl_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
