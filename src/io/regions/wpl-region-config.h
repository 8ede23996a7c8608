/* The regions of one profile, in ncprof's config.json. Keys that Warpline does not know are kept.
 */

#pragma once

#include "io/regions/wpl-region.h"

typedef struct _WplRegionConfig WplRegionConfig;

typedef struct
{
  const char *workspace;
  const char *name; /* NULL for the default */
  const char *type; /* likewise */
} WplProfile;

char *wpl_profile_dup_config_path (const WplProfile *profile);

/* A missing file is an empty config. Each region is located in its source as that is now. */
WplRegionConfig *wpl_region_config_load (const WplProfile *profile, GError **error);

/* Like loading, but holds off other editors until the config is freed. */
WplRegionConfig *wpl_region_config_edit (const WplProfile *profile, GError **error);
gboolean wpl_region_config_save (WplRegionConfig *self, GError **error);
void wpl_region_config_free (WplRegionConfig *self);

/* WplRegion, by file and line. */
const GPtrArray *wpl_region_config_get_regions (WplRegionConfig *self);
WplRegion *wpl_region_config_find (WplRegionConfig *self, const char *id);

/* The shortest region of @path around @lines, or NULL. */
WplRegion *wpl_region_config_find_around (WplRegionConfig *self, const char *path, WplLines lines);

/* Snaps @lines to whole statements. Adding a region that is already there returns that one. */
WplRegion *
wpl_region_config_add (WplRegionConfig *self, const char *path, WplLines lines, GError **error);
void wpl_region_config_remove (WplRegionConfig *self, WplRegion *region);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WplRegionConfig, wpl_region_config_free)
