/* Where the collector's records go: one file per process, into which each thread maps a chunk of
 * its own. Writing a record takes no lock and no system call, and it is in the file at once, so
 * neither a signal nor _exit() loses anything. On any failure the sink stops for good, notes why,
 * and lets the program run on. */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <time.h>

#include "io/recording/wpl-recording-format.h"

#define WPL_EXPORT __attribute__ ((visibility ("default")))

/* A record's struct, its type and its subject: WPL_HEAD (WplTimeRecord, WPL_RECORD_POP, domain). */
#define WPL_HEAD(Struct, record_type, record_subject)                                      \
  {                                                                                        \
    .type = (record_type), .text_offset = sizeof (Struct) / 8, .subject = (record_subject) \
  }

static inline int64_t
wpl_now (void)
{
  struct timespec time;

  clock_gettime (CLOCK_MONOTONIC, &time);
  return (int64_t) time.tv_sec * 1000000000 + time.tv_nsec;
}

/* Whether this process is being recorded. Nothing else here may be called unless it is. */
bool wpl_sink_start (void);

WplControl wpl_sink_get_window (void);
bool wpl_sink_is_recording (int64_t time);

/* The texts may be NULL. */
void wpl_sink_write (const WplRecord *record, const char *text, const char *second_text);

/* The two ends of a range, which must have the same @key. A range that is open when the window
 * opens has to be in the file, so begins are written at all times; one that then ends without
 * having met the window is taken back, and a long warmup takes no space. */
void wpl_sink_begin (
    const WplRecord *record, int64_t time, uint64_t key, const char *text, const char *second_text);
void wpl_sink_end (const WplRecord *record, int64_t time, uint64_t key);

/* Never 0, and never the same twice in a process. */
uint64_t wpl_sink_new_range_id (void);

/* Ends the range that has @id both in its record and as its key. */
void wpl_sink_end_range (uint64_t id);
