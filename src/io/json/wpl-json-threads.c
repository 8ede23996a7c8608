#include "io/json/wpl-json-threads.h"

#include "model/wpl-large.h"

#define FIRST_SLOTS 256

static void
allocate (WplJsonThreads *self, gsize n_slots)
{
  *self = (WplJsonThreads){ wpl_large_new (WplJsonThread, n_slots), n_slots - 1,
                            64 - g_bit_storage (n_slots - 1) };
  memset (self->slots, 0, n_slots * sizeof *self->slots);
}

void
wpl_json_threads_init (WplJsonThreads *self)
{
  allocate (self, FIRST_SLOTS);
}

void
wpl_json_threads_clear (WplJsonThreads *self)
{
  g_clear_pointer (&self->slots, g_free);
}

void
wpl_json_threads_add (WplJsonThreads *self, WplJsonOwner pid, WplJsonOwner tid, guint track)
{
  WplJsonThreads old = *self;

  if (old.n_used > old.mask / 2)
    {
      allocate (self, 2 * (old.mask + 1));
      for (const WplJsonThread *slot = old.slots; slot <= old.slots + old.mask; slot++)
        if (slot->track_plus_one != 0)
          *wpl_json_threads_find (self, slot->pid, slot->tid) = *slot;
      g_free (old.slots);
    }
  *wpl_json_threads_find (self, pid, tid) = (WplJsonThread){ pid, tid, track + 1 };
  self->n_used = old.n_used + 1;
}
