/* Finds or makes the builder's track for an event, and applies what the file says about its
 * processes, threads and devices. */

#pragma once

#include "io/json/wpl-json-threads.h"
#include "model/wpl-builder.h"

typedef struct _WplJsonTracks WplJsonTracks;

WplJsonTracks *wpl_json_tracks_new (WplBuilder *builder);
void wpl_json_tracks_free (WplJsonTracks *self);

const WplJsonThreads *wpl_json_tracks_get_threads (WplJsonTracks *self);
guint wpl_json_tracks_get_thread (WplJsonTracks *self, WplJsonOwner pid, WplJsonOwner tid);
guint wpl_json_tracks_get_async (WplJsonTracks *self, WplJsonOwner pid, WplStringId name);
guint
wpl_json_tracks_get_counter (WplJsonTracks *self, const WplJsonEvent *event, WplStringId series);
guint wpl_json_tracks_get_global (WplJsonTracks *self);

/* The process that first had a thread @tid, or 0. Threads that appear after the first call are not
 * considered. */
WplJsonOwner wpl_json_tracks_find_pid (WplJsonTracks *self, WplJsonOwner tid);

/* Applies a metadata event. */
void wpl_json_tracks_describe (WplJsonTracks *self, const WplJsonEvent *event, const guint8 *args);

/* Takes the value of Kineto's "deviceProperties". */
void wpl_json_tracks_describe_devices (WplJsonTracks *self, const char *json);

/* Settles the names and kinds of the processes, once all is known. */
void wpl_json_tracks_finish (WplJsonTracks *self);
