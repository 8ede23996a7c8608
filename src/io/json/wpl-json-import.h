/* Gives parsed events their meaning, phase by phase, and hands them to the builder. */

#pragma once

#include "io/json/wpl-json-event.h"
#include "model/wpl-builder.h"

typedef struct _WplJsonImport WplJsonImport;

WplJsonImport *wpl_json_import_new (WplBuilder *builder);
void wpl_json_import_free (WplJsonImport *self);

/* Batches must arrive in the order of the file. */
void wpl_json_import_add_batch (WplJsonImport *self, const WplJsonBatch *batch);

/* A top-level value, as valid JSON, and its place in the file. */
void wpl_json_import_add_metadata (WplJsonImport *self,
                                   const char *key,
                                   const char *json,
                                   guint64 offset);

/* Fails if the file held no events. */
gboolean wpl_json_import_finish (WplJsonImport *self, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WplJsonImport, wpl_json_import_free)
