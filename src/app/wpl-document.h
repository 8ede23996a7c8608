/* A text file being edited. Saving keeps its encoding and line ends.
 * It emits "loaded" and "saved"; a file that changes on disk is loaded again unless it has edits.
 */

#pragma once

#include "widgets/wpl-code-buffer.h"

#define WPL_TYPE_DOCUMENT (wpl_document_get_type ())
G_DECLARE_FINAL_TYPE (WplDocument, wpl_document, WPL, DOCUMENT, GObject)

/* Errors, here and in saving, name the file. */
void wpl_document_open_async (const char *path,
                              GCancellable *cancellable,
                              GAsyncReadyCallback callback,
                              gpointer user_data);
WplDocument *wpl_document_open_finish (GAsyncResult *result, GError **error);

/* Unless told to @overwrite, fails with G_IO_ERROR_WRONG_ETAG if another
 * program has changed the file. */
void wpl_document_save_async (WplDocument *self,
                              gboolean overwrite,
                              GAsyncReadyCallback callback,
                              gpointer user_data);
gboolean wpl_document_save_finish (WplDocument *self, GAsyncResult *result, GError **error);

/* Absolute, with symbolic links resolved. */
const char *wpl_document_get_path (WplDocument *self);

/* Printable. */
const char *wpl_document_get_name (WplDocument *self);

WplCodeBuffer *wpl_document_get_buffer (WplDocument *self);
gboolean wpl_document_is_modified (WplDocument *self);
