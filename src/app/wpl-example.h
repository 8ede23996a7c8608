/* The example workspace. It is built in, and copied to the user's data folder to be edited. */

#pragma once

#include <glib.h>

#define WPL_EXAMPLE_SCRIPT "train.py"

/* Returns its folder. What the user has changed there is left alone. */
char *wpl_example_unpack (GError **error);
