/* A recording's manifest.json: what was run, when, and with which regions. */

#pragma once

#include "model/wpl-time.h"

typedef struct
{
  char *id;
  char *file;
  char *function;
  guint first_line;
  guint last_line;
  gboolean is_lost; /* its lines were no longer in the file, so it was not recorded */
} WplManifestRegion;

typedef struct
{
  char *name;
  GStrv command;
  char *directory;
  char *workspace;
  char *host;
  char *created; /* ISO 8601 */
  gboolean has_gpu_driver;
  GPtrArray *regions;

  /* CLOCK_MONOTONIC */
  gint64 launch_time;
  WplRange window; /* what lies outside is not part of the recording */
  gint64 end_time; /* 0 until the engine has finished */

  int exit_status;
  gboolean was_stopped; /* by the engine */
} WplManifest;

WplManifest *wpl_manifest_new (void);
void wpl_manifest_free (WplManifest *self);
WplManifestRegion *wpl_manifest_add_region (WplManifest *self);

/* Whether a file that starts with @head is a manifest. */
gboolean wpl_manifest_is_recognized (const char *head);

WplManifest *wpl_manifest_load (const char *folder, GError **error);
gboolean wpl_manifest_save (const WplManifest *self, const char *folder, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WplManifest, wpl_manifest_free)
