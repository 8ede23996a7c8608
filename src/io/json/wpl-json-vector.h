/* The two scans that the parser spends its time in, for each instruction set. Both look at
 * WPL_VECTOR_SIZE bytes and return how many leading ones pass, from 0 to all of them:
 *
 *   wpl_vector_count_equal   bytes that are the same in @a and @b
 *   wpl_vector_count_plain   ASCII other than quotes, backslashes and control characters */

#pragma once

#include "model/wpl-hash.h"

#define WPL_VECTOR_SIZE 32

#if defined(WPL_VECTOR_AVX2)

#include <immintrin.h>

#define WPL_JSON_PARSE wpl_json_parse_avx2

static inline __m256i
wpl_vector_load (const char *at)
{
  return _mm256_loadu_si256 ((const __m256i_u *) at);
}

static inline guint
wpl_vector_count_equal (const char *a, const char *b)
{
  return _tzcnt_u32 (~(guint32) _mm256_movemask_epi8 (
      _mm256_cmpeq_epi8 (wpl_vector_load (a), wpl_vector_load (b))));
}

static inline guint
wpl_vector_count_plain (const char *at)
{
  __m256i bytes = wpl_vector_load (at);
  __m256i quotes = _mm256_cmpeq_epi8 (bytes, _mm256_set1_epi8 ('"'));
  __m256i backslashes = _mm256_cmpeq_epi8 (bytes, _mm256_set1_epi8 ('\\'));
  /* As signed numbers, bytes past ASCII are below the space too. */
  __m256i others = _mm256_cmpgt_epi8 (_mm256_set1_epi8 (' '), bytes);

  return _tzcnt_u32 (
      _mm256_movemask_epi8 (_mm256_or_si256 (_mm256_or_si256 (quotes, backslashes), others)));
}

#elif defined(WPL_VECTOR_NEON)

#include <arm_neon.h>

#define WPL_JSON_PARSE wpl_json_parse_neon

/* NEON has no instruction that gathers one bit of each byte; narrowing gathers four. */
static inline guint
wpl_vector_count_clear (uint8x16_t low, uint8x16_t high)
{
  guint64 low_bits =
      vget_lane_u64 (vreinterpret_u64_u8 (vshrn_n_u16 (vreinterpretq_u16_u8 (low), 4)), 0);
  guint64 high_bits =
      vget_lane_u64 (vreinterpret_u64_u8 (vshrn_n_u16 (vreinterpretq_u16_u8 (high), 4)), 0);

  if (low_bits != 0)
    return __builtin_ctzll (low_bits) / 4;
  return high_bits != 0 ? 16 + __builtin_ctzll (high_bits) / 4 : WPL_VECTOR_SIZE;
}

static inline uint8x16_t
wpl_vector_differences (const char *a, const char *b)
{
  return vmvnq_u8 (vceqq_u8 (vld1q_u8 ((const guint8 *) a), vld1q_u8 ((const guint8 *) b)));
}

static inline uint8x16_t
wpl_vector_specials (const char *at)
{
  int8x16_t bytes = vld1q_s8 ((const gint8 *) at);

  return vorrq_u8 (
      vorrq_u8 (vceqq_s8 (bytes, vdupq_n_s8 ('"')), vceqq_s8 (bytes, vdupq_n_s8 ('\\'))),
      vcltq_s8 (bytes, vdupq_n_s8 (' ')));
}

static inline guint
wpl_vector_count_equal (const char *a, const char *b)
{
  return wpl_vector_count_clear (wpl_vector_differences (a, b),
                                 wpl_vector_differences (a + 16, b + 16));
}

static inline guint
wpl_vector_count_plain (const char *at)
{
  return wpl_vector_count_clear (wpl_vector_specials (at), wpl_vector_specials (at + 16));
}

#else

#define WPL_JSON_PARSE wpl_json_parse_portable

static inline guint
wpl_vector_count_equal (const char *a, const char *b)
{
  for (guint i = 0; i < WPL_VECTOR_SIZE; i += 8)
    {
      guint64 differences = GUINT64_FROM_LE (wpl_load64 (a + i) ^ wpl_load64 (b + i));

      if (differences != 0)
        return i + __builtin_ctzll (differences) / 8;
    }
  return WPL_VECTOR_SIZE;
}

static inline guint
wpl_vector_count_plain (const char *at)
{
  const guint64 ones = 0x0101010101010101u;

  for (guint i = 0; i < WPL_VECTOR_SIZE; i += 8)
    {
      guint64 word = GUINT64_FROM_LE (wpl_load64 (at + i));
      /* A borrow sets a byte's top bit. It may spoil later bytes, but never the first special one.
       */
      guint64 specials = (word | (word - ones * ' ') | ((word ^ ones * '"') - ones) |
                          ((word ^ ones * '\\') - ones)) &
                         ones * 0x80;

      if (specials != 0)
        return i + __builtin_ctzll (specials) / 8;
    }
  return WPL_VECTOR_SIZE;
}

#endif
