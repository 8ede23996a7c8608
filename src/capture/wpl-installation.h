/* Warpline's own files. They are found from the running program's place, so that an installation
 * can be moved and a build runs where it is. */

#pragma once

#include <glib.h>

typedef enum
{
  WPL_PART_APP,
  WPL_PART_COLLECTOR,
  WPL_PART_PYTHON_RUNTIME,
  WPL_PART_TRANSLATIONS,
} WplPart;

char *wpl_installation_find (WplPart part, GError **error);

/* Sets the locale and loads the translations. */
void wpl_installation_init_language (void);

/* Whether the machine has an NVIDIA GPU with its driver. It loads nothing to find out. */
gboolean wpl_machine_has_gpu_driver (void);
