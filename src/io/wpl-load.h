/* Opens any file or folder that Warpline reads, recognised by its content. */

#pragma once

#include "io/wpl-progress.h"
#include "io/wpl-source.h"
#include "model/wpl-trace.h"

/* "-" is standard input. Errors name the path and the cause. */
WplTrace *
wpl_load (const char *path, WplProgress *progress, GCancellable *cancellable, GError **error);

/* @progress must stay valid until @callback has run. */
void wpl_load_async (const char *path,
                     WplProgress *progress,
                     GCancellable *cancellable,
                     GAsyncReadyCallback callback,
                     gpointer user_data);
WplTrace *wpl_load_finish (GAsyncResult *result, GError **error);

/* Whether @path is the folder of a recording, as opposed to a workspace. */
gboolean wpl_load_is_recording (const char *path);

/* Whether the file @path is, by its first bytes, more likely a trace than something to edit. */
gboolean wpl_load_looks_like_trace (const char *path);
