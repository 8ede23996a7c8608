/* From a pid and tid to their track. Every event looks here, so it is one flat table. */

#pragma once

#include "io/json/wpl-json-event.h"

typedef struct
{
  WplJsonOwner pid;
  WplJsonOwner tid;
  guint track_plus_one; /* 0 while free */
} WplJsonThread;

typedef struct
{
  WplJsonThread *slots;
  gsize mask;
  guint shift;
  gsize n_used;
} WplJsonThreads;

void wpl_json_threads_init (WplJsonThreads *self);
void wpl_json_threads_clear (WplJsonThreads *self);
void wpl_json_threads_add (WplJsonThreads *self, WplJsonOwner pid, WplJsonOwner tid, guint track);

/* Multiplying by the golden ratio spreads consecutive tids, as most are, without collisions. */
static inline gsize
wpl_json_threads_hash (const WplJsonThreads *self, WplJsonOwner pid, WplJsonOwner tid)
{
  guint64 key = ((guint64) tid >> 1 | (guint64) tid << 63) + (guint64) pid * 0xC2B2AE3D27D4EB4Fu;

  return key * 0x9E3779B97F4A7C15u >> self->shift;
}

/* The thread's slot, or the free one where it would go. */
static inline WplJsonThread *
wpl_json_threads_find (const WplJsonThreads *self, WplJsonOwner pid, WplJsonOwner tid)
{
  for (gsize at = wpl_json_threads_hash (self, pid, tid);; at++)
    {
      WplJsonThread *slot = &self->slots[at & self->mask];

      if (G_LIKELY (slot->tid == tid && slot->pid == pid) || slot->track_plus_one == 0)
        return slot;
    }
}

static inline gboolean
wpl_json_threads_exceed_cache (const WplJsonThreads *self)
{
  return self->n_used > 1024;
}

/* A slot may lie across two cache lines. Unless inlined early, GCC drops the call as doing nothing.
 */
static inline __attribute__ ((always_inline)) void
wpl_json_threads_prefetch (const WplJsonThreads *self, const WplJsonEvent *event)
{
  const WplJsonThread *slot = &self->slots[wpl_json_threads_hash (self, event->pid, event->tid)];

  __builtin_prefetch (&slot->pid);
  __builtin_prefetch (&slot->track_plus_one);
}
