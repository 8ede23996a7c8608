/* CUPTI, opened at run time so that one collector serves CUDA 12 and 13. */

#pragma once

#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <cupti_result.h>
#include <stdbool.h>

#define WPL_CUPTI_FUNCTIONS(F)               \
  F (cuptiActivityDisable)                   \
  F (cuptiActivityEnable)                    \
  F (cuptiActivityFlushAll)                  \
  F (cuptiActivityGetNextRecord)             \
  F (cuptiActivityGetNumDroppedRecords)      \
  F (cuptiActivityRegisterCallbacks)         \
  F (cuptiActivityRegisterTimestampCallback) \
  F (cuptiEnableCallback)                    \
  F (cuptiGetCallbackName)                   \
  F (cuptiGetResultString)                   \
  F (cuptiSetThreadIdType)                   \
  F (cuptiSubscribe)

#define WPL_CUPTI_MEMBER(name) __typeof__ (name) *name;

typedef struct
{
  WPL_CUPTI_FUNCTIONS (WPL_CUPTI_MEMBER)
} WplCupti;

/* On failure, @reason says why. */
bool wpl_cupti_open (WplCupti *cupti, char *reason, size_t reason_size);
