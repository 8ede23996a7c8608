/* Turns events, given in any order, into a trace. Every reader feeds one of these.
 * Use it from one thread at a time; only its string table may be shared. */

#pragma once

#include <gio/gio.h>

#include "model/wpl-trace.h"

typedef struct _WplBuilder WplBuilder;

/* The duration of a slice that never ended; it is extended to the end of the trace. */
#define WPL_DURATION_OPEN G_GINT64_CONSTANT (-1)

typedef struct
{
  gint64 start;
  gint64 duration;
  guint64 correlation; /* shared by an API call and the GPU work that it launched; 0 for none */
  guint track;
  guint32 label;
  guint32 args; /* an offset from wpl_builder_add_args(); 0 for none */
  WplSliceFlags flags;
} WplSliceRow;

typedef enum
{
  WPL_FLOW_ARROW,
  WPL_FLOW_LAUNCH,   /* its id is the correlation of the slices that it touches */
  WPL_FLOW_BACKWARD, /* from a forward operator to its backward one */
} WplFlowKind;

typedef enum
{
  WPL_FLOW_START,
  WPL_FLOW_STEP,
  WPL_FLOW_FINISH,
} WplFlowRole;

/* Points with the same category, name and id form one flow. */
typedef struct
{
  gint64 time;
  guint64 id;
  guint track;
  WplStringId category;
  WplStringId name;
  guint8 kind;
  guint8 role;
  guint8 binds_to_next; /* to the next slice to start, not the one around @time */
} WplFlowPoint;

WplBuilder *wpl_builder_new (void);
void wpl_builder_free (WplBuilder *self);

WplStrings *wpl_builder_get_strings (WplBuilder *self);
WplWarnings *wpl_builder_get_warnings (WplBuilder *self);

/* The trace's own copy of @text, for the string fields of processes, tracks and labels. */
const char *wpl_builder_intern (WplBuilder *self, const char *text);

/* The pointers from the two getters last until the next process or track is added.
 * Processes and tracks that stay empty are left out of the trace. */
guint wpl_builder_add_process (WplBuilder *self, const char *pid);
guint wpl_builder_add_track (WplBuilder *self, guint process, const char *tid, WplTrackKind kind);
WplProcess *wpl_builder_get_process (WplBuilder *self, guint process);
WplTrack *wpl_builder_get_track (WplBuilder *self, guint track);

const WplSite *wpl_builder_add_site (WplBuilder *self, const WplSite *site);
guint32 wpl_builder_add_label (WplBuilder *self, const WplLabel *label);

/* Stores one or more finished argument lists and returns the offset of the first byte. */
guint32 wpl_builder_add_args (WplBuilder *self, const guint8 *lists, gsize size);
const guint8 *wpl_builder_get_args (WplBuilder *self, guint32 offset);

/* Start and end must lie within WPL_TIME_MAX of zero. */
void wpl_builder_add_slice (WplBuilder *self, const WplSliceRow *row);
void wpl_builder_add_flow_point (WplBuilder *self, const WplFlowPoint *point);
void wpl_builder_add_sample (WplBuilder *self, guint track, gint64 time, double value);

void wpl_builder_set_name (WplBuilder *self, const char *name);
void wpl_builder_add_note (WplBuilder *self, const char *id, const char *text);
void wpl_builder_add_metadata (WplBuilder *self, const char *key, const char *json);

/* Declares that the slices which start at 0 have lost their time. */
void wpl_builder_distrust_zero (WplBuilder *self);

/* A further limit for wpl_builder_check_limits(). @data must outlive the builder. */
typedef gboolean (*WplBuilderGuard) (gpointer data, GError **error);
void wpl_builder_set_guard (WplBuilder *self, WplBuilderGuard guard, gpointer data);

/* Readers call this often, so that a trace too large to hold is refused, not fatal. */
gboolean wpl_builder_check_limits (WplBuilder *self, GError **error);

/* After this the builder can only be freed. */
WplTrace *wpl_builder_finish (WplBuilder *self, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WplBuilder, wpl_builder_free)
