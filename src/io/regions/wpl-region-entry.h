/* One region as an object of ncprof's "func_line_range_wrappings". */

#pragma once

#include <json-glib/json-glib.h>

#include "io/regions/wpl-region.h"

/* NULL if @entry has no usable lines. */
WplRegion *wpl_region_entry_read (JsonObject *entry, const char *module, const char *path);

/* Adds a new entry, with the context class that ncprof uses for profiles of @type. */
JsonObject *wpl_region_entry_append (JsonArray *entries, const WplRegion *region, const char *type);

/* Brings the entry up to date, leaving alone whatever else it says. */
void wpl_region_entry_write (JsonObject *entry, const WplRegion *region);

char *wpl_region_id_derive (const char *seed);
