/* Builds traces from lists of events, and describes them as text, for the C tests. */

#pragma once

#include "model/wpl-builder.h"

/* Nanoseconds since 1970, where a double is 256 ns coarse. */
#define WPL_TEST_EPOCH G_GINT64_CONSTANT (1750000000123456789)

typedef struct
{
  guint pid;
  guint tid;
  gint64 start;
  gint64 duration;
  const char *name;
  WplKind kind;
  WplSliceFlags flags;
  guint64 correlation;
  guint forward; /* for a backward operator, the index of its forward one plus one */
} WplTestEvent;

/* Adds the events in their own order, or shuffled by @shuffle. */
WplTrace *wpl_test_trace_new (const WplTestEvent *events, guint count, GRand *shuffle);

/* The index of the event that became @slice. */
guint wpl_test_trace_get_event (WplTrace *trace, WplSliceId slice);
WplSliceId wpl_test_trace_get_slice (WplTrace *trace, guint event);

/* Events that nest, touch, overlap and have no length; no two on a track cover the same times. */
GArray *wpl_test_events_new (GRand *rand, guint count, gint64 origin);

/* " key=JSON" for each argument of the slice. */
void wpl_test_append_args (WplTrace *trace, WplSliceId id, GString *out);

/* All that a trace holds, a line for each thing, without the ids that its reader chose. */
char *wpl_test_trace_describe (WplTrace *trace);
void wpl_test_assert_same_lines (const char *got, const char *expected);

typedef struct
{
  guint n_seeds;
  void (*check) (GRand *rand);
} WplTestProperty;

void wpl_test_run_property (gconstpointer property);

/* Adds a case that calls @check with @n_seeds seeds; with "-m thorough", 100 times as many.
 * The data lives on main()'s stack, since GLib never frees that of a case that is not run. */
#define wpl_test_add_property(path, n_seeds, check) \
  g_test_add_data_func (path, &(WplTestProperty){ n_seeds, check }, wpl_test_run_property)
