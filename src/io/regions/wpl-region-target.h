/* ncprof groups regions into "targets", one per module. This maps between those and files. */

#pragma once

#include <json-glib/json-glib.h>

char *wpl_region_target_dup_path (JsonObject *target, const char *module, const char *workspace);

/* The target for @path in @targets, which is added if need be. */
JsonObject *wpl_region_target_ensure (JsonObject *targets, const char *path, const char *workspace);

/* How many keys the target has besides those that name its file. */
guint wpl_region_target_count_other_keys (JsonObject *target);
