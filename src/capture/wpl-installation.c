#include "config.h"

#include "capture/wpl-installation.h"

#include <glib/gi18n.h>
#include <locale.h>

#include "model/wpl-error.h"

#define COLLECTOR_NAME "libwarpline-collector.so"

/* Relative to the private folder, and to the build folder. */
static const struct
{
  const char *installed;
  const char *built;
} parts[] = {
  [WPL_PART_APP] = { "warpline-app", "src/app/warpline-app" },
  [WPL_PART_COLLECTOR] = { COLLECTOR_NAME, "src/capture/collector/" COLLECTOR_NAME },
  [WPL_PART_PYTHON_RUNTIME] = { "python", "src/capture/python" },
  [WPL_PART_TRANSLATIONS] = { WPL_PRIVATE_TO_LOCALE_DIR, "po" },
};

static gboolean
holds (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS);
}

static char *
expected_path (WplPart part)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (program != NULL ? program : "/");
  g_autofree char *build = g_canonicalize_filename ("../..", folder);
  /* The app is installed in the private folder, the command line in the folder for programs. */
  g_autofree char *private = g_canonicalize_filename (
      holds (folder, COLLECTOR_NAME) ? "." : WPL_BIN_TO_PRIVATE_DIR, folder);

  if (holds (build, "meson-info") && holds (build, "src/capture"))
    return g_canonicalize_filename (parts[part].built, build);
  return g_canonicalize_filename (parts[part].installed, private);
}

char *
wpl_installation_find (WplPart part, GError **error)
{
  g_autofree char *path = expected_path (part);
  g_autofree char *shown = g_filename_display_name (path);

  if (g_file_test (path, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&path);
  g_set_error (error, WPL_ERROR, WPL_ERROR_INSTALLATION,
               _ ("Warpline’s installation is incomplete: “%s” is missing"), shown);
  return NULL;
}

void
wpl_installation_init_language (void)
{
  g_autofree char *translations = expected_path (WPL_PART_TRANSLATIONS);

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, translations);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}

gboolean
wpl_machine_has_gpu_driver (void)
{
  /* The device may be made only on first use. The last two are Jetson's and WSL's. */
  return holds ("/dev", "nvidiactl") || holds ("/proc/driver/nvidia", "version") ||
         holds ("/dev", "nvgpu") ||
         (holds ("/dev", "dxg") && holds ("/usr/lib/wsl/lib", "libcuda.so.1"));
}
