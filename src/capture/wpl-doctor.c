#include "config.h"

#include "capture/wpl-doctor.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

#include "capture/wpl-installation.h"

static void
free_check (gpointer data)
{
  WplCheck *check = data;

  g_free (check->finding);
  g_free (check);
}

static void
add_check (GPtrArray *checks, const char *subject, const char *finding, const char *cure)
{
  WplCheck check = { subject, g_strdup (finding), cure };

  g_ptr_array_add (checks, g_memdup2 (&check, sizeof check));
}

static void
check_part (GPtrArray *checks, const char *subject, WplPart part)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *path = wpl_installation_find (part, &error);

  add_check (checks, subject, path != NULL ? path : error->message,
             path != NULL ? NULL : _ ("Install Warpline again."));
}

static void
check_python (GPtrArray *checks)
{
  static const char script[] =
      "import platform, sys; print(platform.python_version() + ', ' + sys.executable); import "
      "ctypes; sys.exit(sys.version_info < (3, 9))";
  g_autoptr (GSubprocess) python =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL,
                        "python3", "-I", "-c", script, NULL);
  g_autofree char *output = NULL;

  if (python == NULL || !g_subprocess_communicate_utf8 (python, NULL, NULL, &output, NULL, NULL) ||
      *output == '\0')
    add_check (
        checks, _ ("Python"), _ ("python3 was not found"),
        _ ("Regions need Python 3.9 or later. Install it, or give its full path in the command."));
  else
    add_check (checks, _ ("Python"), g_strstrip (output),
               g_subprocess_get_successful (python)
                   ? NULL
                   : _ ("Regions need Python 3.9 or later, with its ctypes module."));
}

static void
check_built_with (GPtrArray *checks, const char *subject, gboolean has_headers)
{
  if (has_headers)
    add_check (checks, subject, _ ("built in"), NULL);
  else
    add_check (checks, subject, _ ("not recorded, because Warpline was built without its headers"),
               _ ("Run ./dev build in Warpline’s source folder, which fetches them, or configure "
                  "with -Dnvidia_headers."));
}

GPtrArray *
wpl_doctor_examine (void)
{
  GPtrArray *checks = g_ptr_array_new_with_free_func (free_check);

  check_part (checks, _ ("Collector"), WPL_PART_COLLECTOR);
  check_part (checks, _ ("Python runtime"), WPL_PART_PYTHON_RUNTIME);
  check_python (checks);
  check_built_with (checks, _ ("NVTX ranges"), WPL_HAVE_NVTX);
  check_built_with (checks, _ ("CUPTI (kernels, copies and API calls)"), WPL_HAVE_CUPTI);

  if (wpl_machine_has_gpu_driver ())
    add_check (checks, _ ("NVIDIA driver"), _ ("present"), NULL);
  else
    add_check (checks, _ ("NVIDIA driver"), _ ("not found, so recordings have no GPU tracks"),
               _ ("Regions and NVTX ranges are recorded all the same. If this machine has an "
                  "NVIDIA GPU, install its driver."));
  return checks;
}
