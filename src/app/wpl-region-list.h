/* The Profile Regions sidebar. It emits "region-activated" with the WplRegion that the user
 * clicks. */

#pragma once

#include <adwaita.h>

#include "app/wpl-workspace.h"

#define WPL_TYPE_REGION_LIST (wpl_region_list_get_type ())
G_DECLARE_FINAL_TYPE (WplRegionList, wpl_region_list, WPL, REGION_LIST, AdwBin)

/* Call this once. */
void wpl_region_list_set_workspace (WplRegionList *self, WplWorkspace *workspace);
