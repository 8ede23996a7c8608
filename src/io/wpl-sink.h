/* Where a writer's bytes go. A file is written under another name beside its place, and takes that
 * place only when complete, so a failure leaves any old file whole. */

#pragma once

#include <gio/gio.h>

typedef struct _WplSink WplSink;

/* Whether @path is written directly, with nothing to clean up: "-", a pipe or a device. */
gboolean wpl_sink_is_direct (const char *path);

/* "-" is standard output. The endings .gz and .zst compress. Errors give only the cause. */
WplSink *wpl_sink_open (const char *path, GError **error);
gboolean wpl_sink_write (WplSink *self, const char *bytes, gsize size, GError **error);

/* After this the sink can only be freed. */
gboolean wpl_sink_commit (WplSink *self, GCancellable *cancellable, GError **error);

/* Removes what was written, unless it was committed. */
void wpl_sink_free (WplSink *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WplSink, wpl_sink_free)
