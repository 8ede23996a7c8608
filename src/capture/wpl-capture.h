/* The capture engine: runs one command in the background and records it. */

#pragma once

#include <gio/gio.h>

#include "capture/wpl-capture-options.h"

#define WPL_TYPE_CAPTURE (wpl_capture_get_type ())
G_DECLARE_FINAL_TYPE (WplCapture, wpl_capture, WPL, CAPTURE, GObject)

/* In order; the "phase-changed" signal announces each. */
typedef enum
{
  WPL_CAPTURE_READY,
  WPL_CAPTURE_WARMING_UP,
  WPL_CAPTURE_RECORDING,
  WPL_CAPTURE_RUNNING_ON, /* the window is over and the command was left running */
  WPL_CAPTURE_FLUSHING,
  WPL_CAPTURE_STOPPING,
  WPL_CAPTURE_FINISHED,
} WplCapturePhase;

/* Takes @options. */
WplCapture *wpl_capture_new (WplCaptureOptions *options);

/* Cancelling stops the command and keeps what was recorded; it is not an error. Neither is the
 * command's failure. */
void wpl_capture_run_async (WplCapture *self,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data);
gboolean wpl_capture_run_finish (WplCapture *self, GAsyncResult *result, GError **error);

WplCapturePhase wpl_capture_get_phase (WplCapture *self);

/* The recording; NULL until the command has started. */
const char *wpl_capture_get_path (WplCapture *self);

/* As a shell reports it, but 0 if the engine stopped the command. */
int wpl_capture_get_exit_status (WplCapture *self);
