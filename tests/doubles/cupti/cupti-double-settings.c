/* What the client asked to have traced, on which clock and with which thread ids. */

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#include "cupti-double.h"

static atomic_bool enabled_kinds[CUPTI_ACTIVITY_KIND_COUNT];
static atomic_bool was_any_kind_enabled;
static atomic_bool uses_system_thread_ids;
static _Atomic (CUpti_TimestampCallbackFunc) client_clock;

static bool
is_valid_kind (CUpti_ActivityKind kind)
{
  return kind > CUPTI_ACTIVITY_KIND_INVALID && kind < CUPTI_ACTIVITY_KIND_COUNT;
}

bool
settings_is_enabled (CUpti_ActivityKind kind)
{
  return is_valid_kind (kind) && enabled_kinds[kind];
}

bool
settings_was_any_kind_enabled (void)
{
  return was_any_kind_enabled;
}

uint64_t
settings_read_clock (void)
{
  CUpti_TimestampCallbackFunc read_client_clock = client_clock;
  if (read_client_clock != NULL)
    return read_client_clock ();

  struct timespec now;
  clock_gettime (CLOCK_REALTIME, &now);
  return (uint64_t) now.tv_sec * 1000000000 + now.tv_nsec;
}

uint32_t
settings_get_thread_id (void)
{
  return uses_system_thread_ids ? (uint32_t) gettid () : (uint32_t) pthread_self ();
}

DOUBLE_EXPORT CUptiResult
cuptiSetThreadIdType (CUpti_ActivityThreadIdType type)
{
  ENTER (rules_enter_initialisation);
  if (was_any_kind_enabled)
    rules_break ("thread-id-type-set-late");

  uses_system_thread_ids = type == CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM;
  return CUPTI_SUCCESS;
}

DOUBLE_EXPORT CUptiResult
cuptiActivityRegisterTimestampCallback (CUpti_TimestampCallbackFunc funcTimestamp)
{
  ENTER (rules_enter_initialisation);
  if (was_any_kind_enabled)
    rules_break ("clock-set-late");
  if (funcTimestamp == NULL)
    return CUPTI_ERROR_INVALID_PARAMETER;

  client_clock = funcTimestamp;
  return CUPTI_SUCCESS;
}

DOUBLE_EXPORT CUptiResult
cuptiActivityEnable (CUpti_ActivityKind kind)
{
  ENTER (rules_enter_initialisation);
  buffers_require_callbacks ("enable-before-buffer-callbacks");
  if (kind == CUPTI_ACTIVITY_KIND_KERNEL)
    rules_break ("serialising-kernel-kind");
  if (!is_valid_kind (kind))
    return CUPTI_ERROR_INVALID_KIND;

  was_any_kind_enabled = true;
  enabled_kinds[kind] = true;
  return CUPTI_SUCCESS;
}

DOUBLE_EXPORT CUptiResult
cuptiActivityDisable (CUpti_ActivityKind kind)
{
  ENTER (rules_enter);
  if (!is_valid_kind (kind))
    return CUPTI_ERROR_INVALID_KIND;

  enabled_kinds[kind] = false;
  return CUPTI_SUCCESS;
}
