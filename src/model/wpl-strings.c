#include "model/wpl-strings.h"

#include "model/wpl-hash.h"

typedef struct
{
  const char *text;
  gsize length;
} Entry;

typedef struct
{
  guint32 hash;
  guint32 id_plus_one;
} Slot;

struct _WplStrings
{
  GMutex mutex;
  GStringChunk *texts;
  gsize text_size;
  GArray *entries;
  Slot *slots;
  gsize n_slots;
};

WplStrings *
wpl_strings_new (void)
{
  WplStrings *self = g_new0 (WplStrings, 1);

  g_mutex_init (&self->mutex);
  self->texts = g_string_chunk_new (1 << 16);
  self->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  self->n_slots = 1024;
  self->slots = g_new0 (Slot, self->n_slots);
  wpl_strings_intern (self, "", 0, NULL);
  return self;
}

void
wpl_strings_free (WplStrings *self)
{
  g_mutex_clear (&self->mutex);
  g_string_chunk_free (self->texts);
  g_array_unref (self->entries);
  g_free (self->slots);
  g_free (self);
}

static void
grow_slots (WplStrings *self)
{
  g_autofree Slot *old = self->slots;
  gsize n_old = self->n_slots;

  self->n_slots *= 2;
  self->slots = g_new0 (Slot, self->n_slots);
  for (gsize i = 0; i < n_old; i++)
    {
      gsize at = old[i].hash & (self->n_slots - 1);

      if (old[i].id_plus_one == 0)
        continue;
      while (self->slots[at].id_plus_one != 0)
        at = (at + 1) & (self->n_slots - 1);
      self->slots[at] = old[i];
    }
}

static WplStringId
find_or_insert (WplStrings *self, const char *text, gsize length, guint32 hash)
{
  gsize at = hash & (self->n_slots - 1);
  Entry added;

  for (; self->slots[at].id_plus_one != 0; at = (at + 1) & (self->n_slots - 1))
    {
      WplStringId id = self->slots[at].id_plus_one - 1;
      const Entry *entry = &g_array_index (self->entries, Entry, id);

      if (self->slots[at].hash == hash && entry->length == length &&
          memcmp (entry->text, text, length) == 0)
        return id;
    }

  added = (Entry){ g_string_chunk_insert_len (self->texts, text, length), length };
  g_array_append_val (self->entries, added);
  self->text_size += length + 1;
  self->slots[at] = (Slot){ hash, self->entries->len };
  if (self->entries->len > self->n_slots / 2)
    grow_slots (self);
  return self->entries->len - 1;
}

WplStringId
wpl_strings_intern (WplStrings *self, const char *text, gsize length, const char **stored)
{
  guint32 hash = wpl_hash_bytes (text, length);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  WplStringId id = find_or_insert (self, text, length, hash);

  if (stored != NULL)
    *stored = g_array_index (self->entries, Entry, id).text;
  return id;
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
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  g_return_val_if_fail (id < self->entries->len, "");
  return g_array_index (self->entries, Entry, id).text;
}

gsize
wpl_strings_get_memory_size (WplStrings *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  return self->text_size + self->entries->len * sizeof (Entry) + self->n_slots * sizeof (Slot);
}
