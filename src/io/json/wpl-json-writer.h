/* Writes a trace as Chrome JSON that loads back to the same figures. docs/convert.md says what is
 * kept, and how a range is cropped. */

#pragma once

#include <gio/gio.h>

#include "model/wpl-trace.h"

/* @range is in the trace's own time and excludes its end; NULL writes everything. @path is as for
 * wpl_sink_open(). Errors name the path and the cause. Any thread may call this. */
gboolean wpl_json_write (WplTrace *trace,
                         const WplRange *range,
                         const char *path,
                         GCancellable *cancellable,
                         GError **error);
