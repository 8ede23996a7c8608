/* Reads many decimal digits at once. */

#pragma once

#include "model/wpl-hash.h"

/* Reads up to eight digits and returns how many there were. */
static inline guint
wpl_digits_read_eight (const char *at, guint64 *value)
{
  guint64 digits = GUINT64_FROM_LE (wpl_load64 (at)) ^ 0x3030303030303030u;
  guint64 others = (digits | (digits + 0x7676767676767676u)) & 0x8080808080808080u;
  guint count = others == 0 ? 8 : __builtin_ctzll (others) / 8;

  /* With zeros shifted in before them, neighbours fold into pairs, fours and then all eight. */
  digits = count == 0 ? 0 : digits << (64 - 8 * count);
  digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FFu;
  digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFFu;
  *value = (digits * 10000 + (digits >> 32)) & 0xFFFFFFFFu;
  return count;
}

/* wpl_digits_read() reads up to sixteen, and returns the position after them. */

#if defined(WPL_VECTOR_AVX2)

#include <immintrin.h>

static inline const char *
wpl_digits_read (const char *at, guint64 *value)
{
  /* Sixteen of these from the Nth on move N bytes to the end of a vector, and clear the rest. */
  static const gint8 moves[32] = { -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
                                   0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15 };
  __m128i digits = _mm_sub_epi8 (_mm_loadu_si128 ((const __m128i_u *) at), _mm_set1_epi8 ('0'));
  guint count =
      _tzcnt_u32 (_mm_movemask_epi8 (_mm_adds_epu8 (digits, _mm_set1_epi8 (0x76))) | 0x10000);
  guint64 halves;

  digits = _mm_shuffle_epi8 (digits, _mm_loadu_si128 ((const __m128i_u *) (moves + count)));
  digits = _mm_maddubs_epi16 (digits, _mm_set1_epi16 (1 << 8 | 10));
  digits = _mm_madd_epi16 (digits, _mm_set1_epi32 (1 << 16 | 100));
  digits = _mm_madd_epi16 (_mm_packus_epi32 (digits, digits), _mm_set1_epi32 (1 << 16 | 10000));
  halves = _mm_cvtsi128_si64 (digits);
  *value = (halves & 0xFFFFFFFFu) * 100000000 + (halves >> 32);
  return at + count;
}

#else

static inline const char *
wpl_digits_read (const char *at, guint64 *value)
{
  static const guint32 powers[] = { 1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000 };
  guint count = wpl_digits_read_eight (at, value);
  guint64 rest;

  if (count < 8)
    return at + count;
  count = wpl_digits_read_eight (at + 8, &rest);
  *value = *value * powers[count] + rest;
  return at + 8 + count;
}

#endif
