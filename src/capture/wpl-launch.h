#pragma once

#include <gio/gio.h>

#include "capture/wpl-capture-options.h"

/* Starts the command with the collector injected and the Python runtime on its path. */
GSubprocess *wpl_launch (const WplCaptureOptions *options, const char *recording, GError **error);
