/* Walks the records of one process's events file, checking each chunk. */

#pragma once

#include <gio/gio.h>

#include "io/recording/wpl-recording-format.h"
#include "model/wpl-warning.h"

/* Room for any record. Fields that the writer did not know are zero. */
typedef union
{
  WplRecord head;
  WplTimeRecord timed;
  WplRangeRecord range;
  WplNameRecord name;
  WplApiRecord api;
  WplGpuRecord gpu;
  WplKernelRecord kernel;
  WplMemoryRecord memory;
  WplDeviceRecord device;
} WplAnyRecord;

typedef struct
{
  WplAnyRecord as;
  guint32 tid;
  guint64 offset;
  const char *text;        /* "" if it has none; may not be UTF-8 */
  const char *second_text; /* likewise */
} WplRecordView;

typedef void (*WplRecordFunc) (const WplRecordView *record, gpointer user_data);

/* The paths of the events files in @folder, sorted. */
GStrv wpl_events_file_list (const char *folder, GError **error);

gboolean wpl_events_file_read_header (const char *path, WplEventsHeader *header);

/* Damaged chunks are skipped and counted in @warnings. */
gboolean wpl_events_file_foreach (const char *path,
                                  WplRecordFunc func,
                                  gpointer user_data,
                                  WplWarnings *warnings,
                                  GCancellable *cancellable,
                                  GError **error);
