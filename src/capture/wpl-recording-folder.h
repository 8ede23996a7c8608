/* The folder that a capture writes into: its manifest, and the two files through which the engine
 * steers the collectors while it runs. */

#pragma once

#include "capture/wpl-capture-options.h"
#include "io/recording/wpl-manifest.h"

#define WPL_RECORDING_OUTPUT "output.log"

typedef struct _WplRecordingFolder WplRecordingFolder;

/* Where recordings go unless the user chooses a folder. */
char *wpl_recording_folder_dup_default_parent (void);

/* Never takes over a folder that has anything in it. */
WplRecordingFolder *wpl_recording_folder_create (const WplCaptureOptions *options, GError **error);
void wpl_recording_folder_free (WplRecordingFolder *self);

const char *wpl_recording_folder_get_path (WplRecordingFolder *self);
WplManifest *wpl_recording_folder_get_manifest (WplRecordingFolder *self);

/* Tells the collectors the manifest's window, and saves the manifest. */
gboolean wpl_recording_folder_publish (WplRecordingFolder *self, GError **error);

/* Publishes for the last time. Processes that start later record nothing. */
gboolean wpl_recording_folder_close (WplRecordingFolder *self, GError **error);

/* Removes what was made, for a command that could not be started. */
void wpl_recording_folder_discard (WplRecordingFolder *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WplRecordingFolder, wpl_recording_folder_free)
