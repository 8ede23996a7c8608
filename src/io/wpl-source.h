/* The text of a file or pipe as UTF-8, whatever it was compressed with or encoded in.
 * Formats are recognised by content, never by name. */

#pragma once

#include <gio/gio.h>

#include "io/wpl-progress.h"
#include "model/wpl-warning.h"

typedef struct _WplSource WplSource;

/* @progress and @cancellable, both optional, must outlive the source. */
WplSource *wpl_source_new (GInputStream *stream,
                           guint64 size,
                           WplProgress *progress,
                           GCancellable *cancellable,
                           GError **error);
WplSource *wpl_source_open (const char *path,
                            WplProgress *progress,
                            GCancellable *cancellable,
                            GError **error);
void wpl_source_free (WplSource *self);

/* Fills @buffer, unless the text ends first. Returns -1 on error. Compressed data that is cut
 * short or damaged ends the text early, with a warning and no error. */
gssize wpl_source_read (WplSource *self, void *buffer, gsize size, GError **error);

/* The first few thousand bytes, followed by a NUL. Reading still starts before them. */
const char *wpl_source_get_head (WplSource *self, gsize *size);

void wpl_source_collect_warnings (WplSource *self, WplWarnings *warnings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WplSource, wpl_source_free)
