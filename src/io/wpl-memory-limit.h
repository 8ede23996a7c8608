/* Refuses a trace that would not fit into memory, before the kernel kills the process for it.
 * A small compressed file can expand without end. */

#pragma once

#include "io/wpl-progress.h"

/* A size such as "4G" or "500M", which replaces what the system has to spare. */
#define WPL_MEMORY_LIMIT_ENV "WARPLINE_MEMORY_LIMIT"

typedef struct
{
  guint64 budget;
  guint64 resident_at_start;
  gint64 next_check;
} WplMemoryLimit;

gboolean wpl_memory_limit_init (WplMemoryLimit *self, GError **error);

/* Cheap enough for every chunk. With @progress it also refuses what is clearly going to be too
 * large. */
gboolean wpl_memory_limit_check (WplMemoryLimit *self, WplProgress *progress, GError **error);

/* What this process may still take: the least of the machine's available memory and what its
 * control groups leave. @root is "/", except in tests. */
guint64 wpl_memory_count_spare (const char *root);
