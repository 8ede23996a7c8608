/* The binary files of a recording, shared by the collector that writes them and the reader.
 * docs/formats.md describes them. Needs only libc.
 *
 * Records may grow at their end and new types may be added without a new version: readers skip
 * what they do not know. */

#pragma once

#include <stdint.h>
#include <string.h>

#define WPL_RECORDING_VERSION 1

#define WPL_RECORDING_ENV "WARPLINE_RECORDING"
#define WPL_RECORDING_MANIFEST "manifest.json"
#define WPL_RECORDING_CONTROL "control"
#define WPL_RECORDING_EVENTS_SUFFIX ".events"

#define WPL_EVENTS_MAGIC "WPLEVENT"
#define WPL_CHUNK_MAGIC 0x4B4E4843u /* "CHNK" */
#define WPL_CHUNK_ALIGNMENT 4096u
#define WPL_CHUNK_MAX_SIZE (1024u * 1024u)
#define WPL_RECORD_MAX_TEXT (32u * 1024u)

/* Written by the engine and watched by every collector. All times are CLOCK_MONOTONIC. */
typedef struct
{
  int64_t start;
  int64_t stop;
} WplControl;

/* The start of an events file. Chunks follow at multiples of WPL_CHUNK_ALIGNMENT. */
typedef struct
{
  char magic[8];
  uint32_t version;
  uint32_t pid;
  uint64_t start_ticks; /* field 22 of /proc/PID/stat, which tells a reused pid apart */
  uint32_t is_forked;   /* so it may end ranges that its parent began */
  uint32_t stop_errno;  /* why the collector stopped writing; 0 if it did not */
  int64_t gpu_flushed;  /* GPU records up to this time are in the file; 0 without CUPTI */
  int64_t exit_time;    /* 0 if it was killed, or left through _exit() or exec() */
  char name[64];
  uint64_t file_size; /* tells a file that was cut short between two chunks */
} WplEventsHeader;

/* One thread's records, in its order. */
typedef struct
{
  uint32_t magic;
  uint32_t size; /* with this header */
  uint32_t tid;
  uint32_t reserved;
  /* The records' length in the low half and their checksum in the high half. It is one store after
   * each record, so the chunk is whole and checked at whatever instant the process dies. */
  uint64_t commit;
} WplChunkHeader;

/* @size is a multiple of 8. */
static inline uint64_t
wpl_chunk_commit_extend (uint64_t commit, const void *records, uint32_t size)
{
  uint32_t checksum = commit >> 32;

  for (uint32_t i = 0; i < size; i += 8)
    {
      uint64_t word;

      memcpy (&word, (const char *) records + i, sizeof word);
      word = (word ^ checksum) * 0x9E3779B97F4A7C15u + 1;
      checksum = (uint32_t) (word >> 32) ^ (uint32_t) word;
    }
  return (uint64_t) checksum << 32 | ((uint32_t) commit + size);
}

/* After the type: its struct, the meaning of `subject`, and its texts. */
typedef enum
{
  WPL_RECORD_PUSH = 1,       /* WplTimeRecord, NVTX domain, name and domain name */
  WPL_RECORD_POP,            /* WplTimeRecord, NVTX domain */
  WPL_RECORD_MARK,           /* WplTimeRecord, NVTX domain, name and domain name */
  WPL_RECORD_START,          /* WplRangeRecord, NVTX domain, name and domain name */
  WPL_RECORD_REGION,         /* WplRangeRecord, index in the manifest's regions */
  WPL_RECORD_END,            /* WplRangeRecord; ends a START or a REGION, on any thread */
  WPL_RECORD_REGION_PROBLEM, /* WplRecord, index in the manifest's regions, the reason */
  WPL_RECORD_THREAD_NAME,    /* WplRecord, tid, the name given through NVTX */
  WPL_RECORD_THREAD_COMM,    /* WplRecord, tid, the name that the kernel knows */
  WPL_RECORD_NAME,           /* WplNameRecord, the type of record that it names, the text */
  WPL_RECORD_API,            /* WplApiRecord, tid */
  WPL_RECORD_KERNEL,         /* WplKernelRecord, device */
  WPL_RECORD_COPY,           /* WplMemoryRecord, device */
  WPL_RECORD_MEMSET,         /* WplMemoryRecord, device */
  WPL_RECORD_DEVICE,         /* WplDeviceRecord, device, product name */
  WPL_RECORD_GPU_STATUS,     /* WplRecord, WplGpuStatus, detail */
  WPL_RECORD_DROPPED,        /* WplRecord, how many records CUPTI dropped */
  WPL_RECORD_PYTHON,         /* WplRecord; the Python runtime has started */
} WplRecordType;

typedef enum
{
  WPL_GPU_TRACING = 1,
  WPL_GPU_NOT_BUILT, /* the collector was built without CUPTI's headers */
  WPL_GPU_NO_CUPTI,
  WPL_GPU_BUSY, /* another profiler holds CUPTI */
  WPL_GPU_FAILED,
} WplGpuStatus;

typedef struct
{
  uint8_t type;
  uint8_t text_offset; /* in 8-byte words; the texts, each ended by NUL, fill the rest */
  uint16_t size;       /* in 8-byte words */
  uint32_t subject;
} WplRecord;

typedef struct
{
  WplRecord head;
  int64_t time;
} WplTimeRecord;

typedef struct
{
  WplRecord head;
  int64_t time;
  uint64_t id; /* unique in the process */
} WplRangeRecord;

typedef struct
{
  WplRecord head;
  uint64_t id;
} WplNameRecord;

typedef struct
{
  WplRecord head;
  int64_t start;
  int64_t end;
  uint64_t name;
  uint32_t correlation;
  uint32_t result;
  uint32_t is_driver;
  uint32_t reserved;
} WplApiRecord;

typedef struct
{
  WplRecord head;
  int64_t start;
  int64_t end;
  uint32_t correlation;
  uint32_t stream;
  uint32_t context;
  uint32_t graph;
  uint64_t graph_node;
} WplGpuRecord;

typedef struct
{
  WplGpuRecord gpu;
  uint64_t name;
  int32_t grid[3];
  int32_t block[3];
  uint32_t registers;
  int32_t static_shared;
  int32_t dynamic_shared;
  uint32_t local_per_thread;
} WplKernelRecord;

/* The kinds are CUPTI's enums. */
typedef struct
{
  WplGpuRecord gpu;
  uint64_t bytes;
  uint16_t copy_kind;
  uint8_t source_kind;
  uint8_t destination_kind;
  uint32_t destination_device; /* of a peer copy */
} WplMemoryRecord;

typedef struct
{
  WplRecord head;
  uint8_t uuid[16];
  uint64_t memory;
  uint32_t multiprocessors;
  uint16_t compute_major;
  uint16_t compute_minor;
} WplDeviceRecord;
