/* What to record. The Record button and `warpline trace` each fill one of these. */

#pragma once

#include <glib.h>

typedef struct
{
  GStrv command;
  char *workspace; /* whose regions are recorded */
  char *profile;   /* NULL for the default, like the next */
  char *profile_type;
  char *directory; /* to run in; NULL for the present one */

  char *name;   /* NULL to name it after the command */
  char *output; /* NULL for a new folder among the user's recordings */

  gint64 warmup;
  gint64 window;         /* 0 for until the command ends */
  gint64 window_timeout; /* from the launch; 0 for none */
  gboolean continue_after_window;

  /* The command gets Warpline's own input and output. Otherwise it reads nothing, and what it
   * writes goes to a file in the recording. */
  gboolean share_terminal;
} WplCaptureOptions;

WplCaptureOptions *wpl_capture_options_new (void);
void wpl_capture_options_free (WplCaptureOptions *self);

/* Sets the command from a line as typed. One that needs a shell is run by one. */
gboolean
wpl_capture_options_parse_command (WplCaptureOptions *self, const char *line, GError **error);

/* The name, or one made from the command: "train" for `python3 train.py`. */
char *wpl_capture_options_dup_name (const WplCaptureOptions *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WplCaptureOptions, wpl_capture_options_free)
