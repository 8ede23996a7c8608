/* Joins begin and end events into slices. They may come in any order, so this waits for all. */

#pragma once

#include "model/wpl-builder.h"

typedef struct _WplJsonPairs WplJsonPairs;

typedef struct
{
  WplSliceRow row; /* of an end, only the time, correlation and arguments count */
  guint64 stack;   /* halves nest among those with the same value */
  guint64 offset;
  WplStringId name; /* if an end has one, it prefers a begin of that name */
  gboolean is_begin;
} WplJsonHalf;

WplJsonPairs *wpl_json_pairs_new (WplBuilder *builder);
void wpl_json_pairs_free (WplJsonPairs *self);
void wpl_json_pairs_add (WplJsonPairs *self, const WplJsonHalf *half);
gboolean wpl_json_pairs_finish (WplJsonPairs *self, GCancellable *cancellable, GError **error);
