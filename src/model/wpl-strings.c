#include "model/wpl-strings.h"

#include "model/wpl-hash.h"
#include "model/wpl-large.h"

/* Threads that add strings at once seldom meet in one shard. */
#define SHARD_BITS 3
#define FIRST_SLOTS 256
#define TEXT_BLOCK_SIZE (64 * 1024)

/* Segment N holds the texts of ids from 2^N - 1 on. None ever moves, so reading takes no lock. */
#define N_SEGMENTS 32

typedef struct
{
  const char *text; /* NULL while free */
  guint32 hash;
  WplStringId id;
} Slot;

typedef struct
{
  GMutex mutex;
  GStringChunk *texts;
  Slot *slots;
  gsize n_slots;
  gsize n_used;
  char rest_of_cache_line[24];
} Shard;

struct _WplStrings
{
  Shard shards[1 << SHARD_BITS];
  const char **segments[N_SEGMENTS];
  guint count;
};

WplStrings *
wpl_strings_new (void)
{
  WplStrings *self = g_new0 (WplStrings, 1);

  for (Shard *shard = self->shards; shard < self->shards + G_N_ELEMENTS (self->shards); shard++)
    {
      g_mutex_init (&shard->mutex);
      shard->texts = g_string_chunk_new (TEXT_BLOCK_SIZE);
      shard->n_slots = FIRST_SLOTS;
      shard->slots = g_new0 (Slot, FIRST_SLOTS);
    }
  wpl_strings_intern (self, "", 0, NULL);
  return self;
}

void
wpl_strings_free (WplStrings *self)
{
  for (Shard *shard = self->shards; shard < self->shards + G_N_ELEMENTS (self->shards); shard++)
    {
      g_mutex_clear (&shard->mutex);
      g_string_chunk_free (shard->texts);
      g_free (shard->slots);
    }
  for (guint i = 0; i < N_SEGMENTS; i++)
    g_free (self->segments[i]);
  g_free (self);
}

static const char **
find_entry (WplStrings *self, WplStringId id)
{
  guint index = g_bit_storage (id + 1) - 1;
  const char **segment = g_atomic_pointer_get (&self->segments[index]);

  if (G_UNLIKELY (segment == NULL))
    {
      const char **made = wpl_large_new (const char *, (gsize) 1 << index);

      if (!g_atomic_pointer_compare_and_exchange (&self->segments[index], NULL, made))
        g_free (made);
      segment = g_atomic_pointer_get (&self->segments[index]);
    }
  return segment + (id + 1 - (1u << index));
}

static void
grow_slots (Shard *shard)
{
  g_autofree Slot *old = shard->slots;
  gsize n_old = shard->n_slots;

  shard->n_slots *= 2;
  shard->slots = memset (wpl_large_new (Slot, shard->n_slots), 0, shard->n_slots * sizeof (Slot));
  for (gsize i = 0; i < n_old; i++)
    {
      gsize at = old[i].hash & (shard->n_slots - 1);

      if (old[i].text == NULL)
        continue;
      while (shard->slots[at].text != NULL)
        at = (at + 1) & (shard->n_slots - 1);
      shard->slots[at] = old[i];
    }
}

static Slot
find_or_insert (WplStrings *self, Shard *shard, const char *text, gsize length, guint32 hash)
{
  gsize at = hash & (shard->n_slots - 1);
  Slot slot;

  for (; (slot = shard->slots[at]).text != NULL; at = (at + 1) & (shard->n_slots - 1))
    if (slot.hash == hash && strncmp (slot.text, text, length) == 0 && slot.text[length] == '\0')
      return slot;

  slot = (Slot){ g_string_chunk_insert_len (shard->texts, text, length), hash,
                 g_atomic_int_add (&self->count, 1) };
  *find_entry (self, slot.id) = slot.text;
  shard->slots[at] = slot;
  if (++shard->n_used > shard->n_slots / 4 * 3)
    grow_slots (shard);
  return slot;
}

WplStringId
wpl_strings_intern (WplStrings *self, const char *text, gsize length, const char **stored)
{
  guint64 hash = wpl_hash_bytes (text, length);
  Shard *shard = &self->shards[hash >> (64 - SHARD_BITS)];
  Slot slot;

  g_mutex_lock (&shard->mutex);
  slot = find_or_insert (self, shard, text, length, hash);
  g_mutex_unlock (&shard->mutex);

  if (stored != NULL)
    *stored = slot.text;
  return slot.id;
}

WplStringId
wpl_strings_add (WplStrings *self, const char *text)
{
  g_autofree char *mended = g_utf8_validate (text, -1, NULL) ? NULL : g_utf8_make_valid (text, -1);
  const char *valid = mended != NULL ? mended : text;

  return wpl_strings_intern (self, valid, strlen (valid), NULL);
}

const char *
wpl_strings_get (WplStrings *self, WplStringId id)
{
  g_return_val_if_fail (id < (guint) g_atomic_int_get (&self->count), "");

  return *find_entry (self, id);
}
