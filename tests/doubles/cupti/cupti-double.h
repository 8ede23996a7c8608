/* What the files of the CUPTI double share. CUPTI_DOUBLE_MAJOR, 12 or 13, picks the release to
 * imitate: 12.1 or 13.0. */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Not cupti.h: it needs generated headers that some packages of CUPTI leave out. */
#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <cupti_driver_cbid.h>
#include <cupti_result.h>
#include <cupti_runtime_cbid.h>
#include <cupti_version.h>

#include "cuda-double-tracer.h"
#include "double-export.h"

#if CUPTI_DOUBLE_MAJOR == 13
#define BY_RELEASE(on_12, on_13) (on_13)
#elif CUPTI_DOUBLE_MAJOR == 12
#define BY_RELEASE(on_12, on_13) (on_12)
#else
#error "CUPTI_DOUBLE_MAJOR must be 12 or 13"
#endif

/* Stands for a kind that a later CUPTI adds. */
#define UNKNOWN_ACTIVITY_KIND ((CUpti_ActivityKind) 30000)

/* Returns from a CUPTI function unless one of the rules_enter functions lets the call go ahead. */
#define ENTER(rules_function)                               \
  do                                                        \
    {                                                       \
      CUptiResult entry_result = rules_function (__func__); \
      if (entry_result != CUPTI_SUCCESS)                    \
        return entry_result;                                \
    }                                                       \
  while (0)

/* cupti-double-rules.c */
_Noreturn void rules_break (const char *rule);
CUptiResult rules_enter_query (const char *function);
CUptiResult rules_enter (const char *function);
CUptiResult rules_enter_initialisation (const char *function);

/* cupti-double-subscriber.c */
void subscriber_announce_context_destroy (void);

/* cupti-double-settings.c */
bool settings_is_enabled (CUpti_ActivityKind kind);
bool settings_was_any_kind_enabled (void);
uint64_t settings_read_clock (void);
uint32_t settings_get_thread_id (void);

/* cupti-double-buffers.c */
void buffers_require_callbacks (const char *rule);
/* The record is padded to the release's size. It is incomplete until the clock reaches @end. */
void buffers_append (const void *record, size_t size, uint64_t end);
void buffers_check_at_exit (void);

/* cupti-double-records.c */
size_t records_get_size (CUpti_ActivityKind kind);

/* cupti-double-gpu.c */
/* Returns the time at which the work starts. */
uint64_t gpu_queue (uint32_t device, uint32_t stream, uint64_t submitted, uint64_t duration_ns);
void gpu_wait_until_idle (void);

/* cupti-double-tracer.c */
void tracer_record_call (const CudaDoubleCall *call);
