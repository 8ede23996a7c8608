/* The desktop app is a program of its own, so that the commands need no GTK. */

#include "cli/wpl-cli.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <unistd.h>

#include "capture/wpl-installation.h"

static int
refuse_missing (const char *path, gboolean is_first)
{
  g_autoptr (GError) error = NULL;

  if (path[0] == '-' || (is_first && strpbrk (path, "./") == NULL))
    return wpl_cli_fail_usage (_ ("“%s” is neither a command nor a file or folder"), path);

  error = g_error_new (G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("Cannot open “%s”: %s"), path,
                       g_strerror (ENOENT));
  return wpl_cli_fail (error);
}

int
wpl_cli_open_app (GStrv paths, gboolean open_example)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (GError) error = NULL;
  g_autofree char *app = NULL;
  g_auto (GStrv) command = NULL;

  for (GStrv path = paths; *path != NULL; path++)
    if (access (*path, F_OK) != 0 && errno == ENOENT)
      return refuse_missing (*path, path == paths);

  app = wpl_installation_find (WPL_PART_APP, &error);
  if (app == NULL)
    return wpl_cli_fail (error);

  g_strv_builder_add (builder, app);
  if (open_example)
    g_strv_builder_add (builder, "--example");
  for (GStrv path = paths; *path != NULL; path++)
    {
      /* As an absolute path it can be taken for neither an option nor a URI. */
      g_autofree char *absolute = g_canonicalize_filename (*path, NULL);

      g_strv_builder_add (builder, absolute);
    }

  command = g_strv_builder_end (builder);
  execv (app, command);
  error = g_error_new (G_IO_ERROR, G_IO_ERROR_FAILED, _ ("Cannot run “%s”: %s"), app,
                       g_strerror (errno));
  return wpl_cli_fail (error);
}
