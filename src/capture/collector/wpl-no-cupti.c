/* Takes the place of wpl-cupti.c in a build without CUPTI's headers, so that the recording of a
 * CUDA program says why it has no GPU tracks. */

#include "capture/collector/wpl-sink.h"

WPL_EXPORT int InitializeInjection (void);

int
InitializeInjection (void)
{
  WplRecord record = WPL_HEAD (WplRecord, WPL_RECORD_GPU_STATUS, WPL_GPU_NOT_BUILT);

  if (wpl_sink_start ())
    wpl_sink_write (&record, NULL, NULL);
  return 1;
}
