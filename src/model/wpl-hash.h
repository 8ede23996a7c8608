/* A fast hash for in-memory tables. Never stored, so free to change. */

#pragma once

#include <glib.h>
#include <string.h>

static inline guint64
wpl_load64 (const void *at)
{
  guint64 word;

  memcpy (&word, at, sizeof word);
  return word;
}

static inline guint32
wpl_load32 (const void *at)
{
  guint32 word;

  memcpy (&word, at, sizeof word);
  return word;
}

static inline guint64
wpl_hash_pair (guint64 a, guint64 b)
{
  __extension__ unsigned __int128 product =
      (unsigned __int128) (a ^ 0x9E3779B97F4A7C15u) * (b ^ 0xC2B2AE3D27D4EB4Fu);

  return (guint64) product ^ (guint64) (product >> 64);
}

static inline guint64
wpl_hash_bytes (const char *bytes, gsize length)
{
  const char *end = bytes + length;
  guint64 hash = length;

  if (length >= 16)
    {
      /* The products do not depend on each other, so long kernel names hash at load speed. */
      for (; end - bytes > 16; bytes += 16)
        hash =
            (hash << 7 | hash >> 57) + wpl_hash_pair (wpl_load64 (bytes), wpl_load64 (bytes + 8));
      return wpl_hash_pair (wpl_load64 (end - 16) + hash, wpl_load64 (end - 8));
    }
  if (length >= 8)
    return wpl_hash_pair (wpl_load64 (bytes) + hash, wpl_load64 (end - 8));
  if (length >= 4)
    return wpl_hash_pair ((guint64) wpl_load32 (bytes) << 32 | wpl_load32 (end - 4), hash);
  for (; bytes < end; bytes++)
    hash = hash << 8 | (guchar) *bytes;
  return wpl_hash_pair (hash, 0);
}
