#pragma once

#include "model/wpl-slices.h"

/* A slice's name for places with little room: one printable line, without the prefixes that all
 * regions and most kernels share. */
char *wpl_slice_title_new (const WplLabel *label, gsize max_chars);
