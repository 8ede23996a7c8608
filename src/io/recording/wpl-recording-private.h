/* The state that the parts of the recording reader share. */

#pragma once

#include "io/recording/wpl-events-file.h"
#include "io/recording/wpl-manifest.h"
#include "model/wpl-builder.h"

typedef struct
{
  guint32 label;
  guint32 args;
  gboolean is_recorded;
  const char *problem;
} WplRecordedRegion;

/* The whole recording. */
typedef struct
{
  WplBuilder *builder;
  WplStrings *strings;
  const WplManifest *manifest;
  WplRecordedRegion *regions; /* as in the manifest */
  GHashTable *labels;
  GHashTable *hosts;   /* pid and start time to process */
  GHashTable *devices; /* UUID to process */
  GHashTable *tracks;
  GByteArray *args;

  guint n_gpu_processes;
  guint64 n_slices;
  guint64 n_gpu_slices;
  WplGpuStatus gpu_status;
  const char *gpu_detail;
  gboolean has_python;
  int stop_errno;
} WplRecording;

/* One events file. */
typedef struct
{
  WplRecording *recording;
  WplEventsHeader header;
  guint number; /* keeps its correlation ids apart from other files' */
  guint process;
  gint64 end_time; /* for the ranges that it left open; 0 if unknown */

  GHashTable *names;   /* name id to interned text */
  GHashTable *devices; /* device number to process */
  GHashTable *stacks;  /* thread and domain to the ranges pushed */
  GHashTable *halves;  /* range id to whichever end of it came first */
} WplRecordedProcess;

guint32
wpl_recording_get_label (WplRecording *self, const char *name, const char *category, WplKind kind);

/* @owner tells apart the streams that different processes have on one GPU. */
guint wpl_recording_get_track (
    WplRecording *self, guint process, WplTrackKind kind, guint32 owner, guint32 tid);

guint wpl_recorded_process_get_thread (WplRecordedProcess *self, guint32 tid);

/* Collect a slice's arguments, then take them. */
void wpl_recording_put_integer (WplRecording *self, const char *key, gint64 value);
void
wpl_recording_put_text (WplRecording *self, const char *key, WplArgType type, const char *text);
guint32 wpl_recording_take_args (WplRecording *self);

/* Whether any of the time from @start to @end belongs to the recording. */
gboolean wpl_recording_covers (WplRecording *self, gint64 start, gint64 end);

/* @row's times are the collector's; the trace's count from the launch. */
void wpl_recording_add_slice (WplRecording *self, WplSliceRow row);

/* wpl-recording-ranges.c: regions and NVTX */
void wpl_recorded_process_add_range (WplRecordedProcess *self, const WplRecordView *record);
void wpl_recorded_process_finish_ranges (WplRecordedProcess *self);

/* wpl-recording-gpu.c */
void wpl_recorded_process_define_name (WplRecordedProcess *self, const WplRecordView *record);
void wpl_recorded_process_define_device (WplRecordedProcess *self, const WplRecordView *record);
void wpl_recorded_process_add_api_call (WplRecordedProcess *self, const WplRecordView *record);
void wpl_recorded_process_add_gpu_work (WplRecordedProcess *self, const WplRecordView *record);

/* wpl-recording-notes.c */
void wpl_recording_add_notes (WplRecording *self);
