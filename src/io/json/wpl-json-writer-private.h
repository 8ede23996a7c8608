/* The state that the parts of the writer share. */

#pragma once

#include "io/json/wpl-json-output.h"
#include "io/json/wpl-json-plan.h"

typedef struct
{
  WplTrace *trace;
  const WplSlices *slices;
  const WplTrack *tracks;
  const WplRange *range; /* NULL for the whole trace */
  WplJsonPlan *plan;
  WplJsonOutput *out;
  GStrv pids;
  GStrv tids;
  gboolean has_events;

  guint8 *launches_work; /* a bit for each slice */
  GHashTable *lent_ids;  /* from a launch without a correlation to GPU work that has one */
  gint64 n_async_events;
} WplJsonWriter;

/* Where a flow event goes. */
typedef struct
{
  guint track;
  gint64 time;
  gboolean binds_to_next;
} WplJsonAnchor;

/* How a launch, or the work that it launched, is tied to the other. */
typedef struct
{
  char phase;              /* of its flow event; NUL for none */
  gboolean needs_argument; /* it has no correlation, and no flow event can reach it */
  WplArg id;
  WplJsonAnchor anchor;
} WplJsonLink;

/* Writes an event up to its tid; the caller adds the rest and the closing brace. */
void wpl_json_writer_begin_event (
    WplJsonWriter *self, char phase, const char *category, const char *name, guint track);

/* wpl-json-write-flows.c */
void wpl_json_writer_find_launches (WplJsonWriter *self);
void
wpl_json_writer_find_link (WplJsonWriter *self, guint track, WplSliceId slice, WplJsonLink *link);
void wpl_json_writer_put_link (WplJsonWriter *self, const WplJsonLink *link);
void wpl_json_writer_put_flows (WplJsonWriter *self);

/* wpl-json-write-tracks.c */
void wpl_json_writer_put_process (WplJsonWriter *self, const WplProcess *process);
