/* How a region is labelled in a trace: "user_annotated: FUNCTION:FIRST-LAST", as ncprof does. */

#pragma once

#include <glib.h>

/* The category of the regions that Warpline records, and the arguments that they carry. */
#define WPL_REGION_CATEGORY "warpline_region"
#define WPL_REGION_ARG_ID "region id"
#define WPL_REGION_ARG_FILE "file"

#define WPL_MODULE_LEVEL "<module>"

char *wpl_region_name_format (const char *function, guint first_line, guint last_line);

/* Also reads ncprof's "Class.function" and its NVTX form; @function gets the bare name. */
gboolean
wpl_region_name_parse (const char *name, char **function, guint *first_line, guint *last_line);
