/* One event of the Chrome trace format, parsed but not yet understood. */

#pragma once

#include "model/wpl-strings.h"
#include "model/wpl-warning.h"

/* The keys of an event. */
typedef enum
{
  WPL_JSON_FIELD_PHASE,
  WPL_JSON_FIELD_NAME,
  WPL_JSON_FIELD_CATEGORY,
  WPL_JSON_FIELD_PID,
  WPL_JSON_FIELD_TID,
  WPL_JSON_FIELD_TIME,
  WPL_JSON_FIELD_DURATION,
  WPL_JSON_FIELD_ARGS,
  WPL_JSON_FIELD_ID,
  WPL_JSON_FIELD_ID2,
  WPL_JSON_FIELD_ID_SCOPE,
  WPL_JSON_FIELD_INSTANT_SCOPE,
  WPL_JSON_FIELD_BINDING_POINT,
  WPL_JSON_FIELD_FLOW_IN,
  WPL_JSON_FIELD_FLOW_OUT,
  WPL_JSON_FIELD_CUT,     /* Warpline's own: which ends of a slice are not its real ones */
  WPL_JSON_FIELD_EXTRA,   /* has no column, so is kept as an argument named "@" and the key */
  WPL_JSON_FIELD_STACK,   /* to the parser, an extra that refers to "stackFrames" */
  WPL_JSON_FIELD_UNKNOWN, /* the parser keeps these as extras too */

  /* Inside "args" */
  WPL_JSON_FIELD_ARG,
  WPL_JSON_FIELD_CORRELATION,
  WPL_JSON_FIELD_FINISHED,

  WPL_JSON_FIELD_END, /* the closing brace */
} WplJsonField;

WplJsonField wpl_json_field_from_key (const char *key, gsize length);

/* Decimal and hexadecimal ids give their value, and any other text its hash. */
guint64 wpl_json_id_from_text (const char *text);

typedef enum
{
  WPL_JSON_HAS_TIME = 1 << 0,
  WPL_JSON_HAS_DURATION = 1 << 1,
  WPL_JSON_HAS_ID = 1 << 2,
  WPL_JSON_ID_IS_LOCAL = 1 << 3,
  WPL_JSON_BINDS_ENCLOSING = 1 << 4,
  WPL_JSON_FLOW_IN = 1 << 5,
  WPL_JSON_FLOW_OUT = 1 << 6,
  WPL_JSON_IS_EMPTY = 1 << 7,
  WPL_JSON_IS_UNFINISHED = 1 << 8,
  WPL_JSON_IS_CLIPPED = 1 << 9,
  WPL_JSON_HAS_STACK = 1 << 10,
} WplJsonFlags;

/* A pid or tid: twice a number, or twice a string id plus one. "12" and 12 are the same. */
typedef gint64 WplJsonOwner;

typedef struct
{
  gint64 time;
  gint64 duration; /* negative if it cannot be a length */
  WplJsonOwner pid;
  WplJsonOwner tid;
  guint64 id;
  guint64 correlation;
  guint32 offset; /* in the file, from the batch's */
  guint32 args;   /* in the batch's args, plus one; 0 for none */
  WplStringId name;
  WplStringId category;
  WplStringId id_scope;
  char phase;
  char instant_scope;
  guint16 flags;
} WplJsonEvent;

/* The events of one stretch of a file. */
typedef struct
{
  guint64 offset;
  WplJsonEvent *events;
  gsize n_events;
  gsize event_capacity;
  guint8 *args;
  gsize args_size;
  gsize args_capacity;
  gboolean has_stacks; /* some event may refer to "stackFrames" */
  WplWarnings warnings;
} WplJsonBatch;

/* Empties the batch but keeps its memory. */
void wpl_json_batch_reset (WplJsonBatch *self, guint64 offset);
void wpl_json_batch_clear (WplJsonBatch *self);
void wpl_json_batch_grow_args (WplJsonBatch *self, gsize needed);
void wpl_json_batch_grow_events (WplJsonBatch *self);
