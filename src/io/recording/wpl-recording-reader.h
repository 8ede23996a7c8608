/* Reads the folder that the capture engine writes. */

#pragma once

#include "io/wpl-progress.h"
#include "model/wpl-builder.h"

gboolean wpl_recording_read (const char *folder,
                             WplBuilder *builder,
                             WplProgress *progress,
                             GCancellable *cancellable,
                             GError **error);
