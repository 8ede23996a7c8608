/* The file's "stackFrames", which turn the ids in "sf" and "esf" into stacks that can be read. */

#pragma once

#include "model/wpl-builder.h"

typedef struct _WplJsonStacks WplJsonStacks;

WplJsonStacks *wpl_json_stacks_new (WplBuilder *builder);
void wpl_json_stacks_free (WplJsonStacks *self);

/* @json must be valid. */
void wpl_json_stacks_add_frames (WplJsonStacks *self, const char *json);

/* Takes an offset of arguments in the builder. Returns that of the same with the stacks that they
 * refer to added, as text with a line for each frame and the innermost first. */
guint32 wpl_json_stacks_expand (WplJsonStacks *self, guint32 args);
