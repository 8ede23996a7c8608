/* The process's events file, made when the first record needs it. */

#pragma once

#include "io/recording/wpl-recording-format.h"

/* NULL unless the environment names a recording that is under way. */
const WplControl *wpl_sink_file_map_control (void);

/* Maps at least *@size new, zeroed bytes, and sets *@size to how many. NULL once stopped. */
void *wpl_sink_file_map_more (uint32_t *size);

void wpl_sink_file_set_gpu_flushed (int64_t time);

void wpl_sink_file_before_fork (void);
void wpl_sink_file_after_fork_in_parent (void);
void wpl_sink_file_after_fork_in_child (void);
