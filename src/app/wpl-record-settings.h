/* What Record runs in a workspace, as the user typed it. It is kept among the user's own state and
 * never in the workspace, so that a downloaded folder cannot choose the command. */

#pragma once

#include <glib.h>

typedef struct
{
  char *command;
  char *warmup;
  char *window;
} WplRecordSettings;

/* Whatever is not stored is empty. */
void wpl_record_settings_load (WplRecordSettings *self, const char *workspace);
gboolean
wpl_record_settings_save (const WplRecordSettings *self, const char *workspace, GError **error);
void wpl_record_settings_clear (WplRecordSettings *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WplRecordSettings, wpl_record_settings_clear)
