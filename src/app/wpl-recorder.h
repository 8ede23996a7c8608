/* The Record button, its settings, and the capture that it runs. It emits "recorded" with the path
 * of each recording, and "changed" when a capture starts or ends. */

#pragma once

#include <adwaita.h>

#define WPL_TYPE_RECORDER (wpl_recorder_get_type ())
G_DECLARE_FINAL_TYPE (WplRecorder, wpl_recorder, WPL, RECORDER, AdwBin)

/* Call this once. */
void wpl_recorder_set_workspace (WplRecorder *self, const char *workspace);

/* If there is no command yet, @script, which may be NULL, is what the settings suggest running. */
void wpl_recorder_show_settings (WplRecorder *self, const char *script);

/* Whether the settings can be recorded with. If not, shows them and says why. */
gboolean wpl_recorder_check_settings (WplRecorder *self, const char *script);

void wpl_recorder_start (WplRecorder *self);
void wpl_recorder_stop (WplRecorder *self);
gboolean wpl_recorder_is_running (WplRecorder *self);
