/* What each profiler's categories and names mean. Nothing past the reader knows about dialects. */

#pragma once

#include "model/wpl-builder.h"

typedef struct _WplJsonDialect WplJsonDialect;

WplJsonDialect *wpl_json_dialect_new (WplBuilder *builder);
void wpl_json_dialect_free (WplJsonDialect *self);

/* @args is an offset in the builder; a region's arguments say where its source is. */
guint32 wpl_json_dialect_get_label (WplJsonDialect *self,
                                    WplStringId name,
                                    WplStringId category,
                                    guint32 args);
WplFlowKind
wpl_json_dialect_get_flow_kind (WplJsonDialect *self, WplStringId category, WplStringId name);

/* Whether an argument stands for a key of the event itself, such as "@tts". */
gboolean wpl_json_dialect_is_extra (WplJsonDialect *self, WplStringId key);
