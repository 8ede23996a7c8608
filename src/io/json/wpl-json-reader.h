/* Reads Chrome trace JSON in bounded memory, on all cores.
 *
 * The text is cut into chunks at what look like starts of events, and the chunks are parsed in
 * parallel. They are then taken in order; a chunk whose start turns out not to be an event is
 * simply read again, so the result never depends on the cuts or the number of threads. */

#pragma once

#include "io/json/wpl-json-parser.h"
#include "io/wpl-source.h"
#include "model/wpl-builder.h"

/* Zeros choose the defaults. */
typedef struct
{
  guint n_threads;
  gsize chunk_size;
  WplJsonScan scan;
} WplJsonTuning;

gboolean wpl_json_is_recognized (WplSource *source);
gboolean wpl_json_read (WplSource *source,
                        WplBuilder *builder,
                        const WplJsonTuning *tuning,
                        GCancellable *cancellable,
                        GError **error);
