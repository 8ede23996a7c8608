/* A recorded command's processes. The command stays in Warpline's process group, to keep its
 * terminal, so they cannot be signalled as a group. */

#pragma once

#include <glib.h>

typedef struct _WplProcessTree WplProcessTree;

WplProcessTree *wpl_process_tree_new (GPid root, const char *recording);
void wpl_process_tree_free (WplProcessTree *self);

/* Signals the root, what descends from it, and every orphan that has the recording in its
 * environment. */
void wpl_process_tree_signal (WplProcessTree *self, int signal_number);

/* Whether any process that was signalled still runs. */
gboolean wpl_process_tree_is_alive (WplProcessTree *self);

/* Whether every live process that traces the GPU has written its records up to @time. */
gboolean wpl_process_tree_is_flushed (WplProcessTree *self, gint64 time);
