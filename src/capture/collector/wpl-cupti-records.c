/* No field of an activity record has ever moved, so the oldest structs that hold what is needed
 * read the records of every version. */

#include "capture/collector/wpl-cupti-records.h"

#include "capture/collector/wpl-sink.h"
#include "capture/wpl-proc-stat.h"

#define MEMO_SIZE 8192

/* The fields that kernel, copy and memset records all have, under the same names. */
#define GPU_RECORD(Struct, type, activity)                                        \
  {                                                                               \
    WPL_HEAD (Struct, type, (activity)->deviceId),                                \
        .start = (int64_t) (activity)->start, .end = (int64_t) (activity)->end,   \
        .correlation = (activity)->correlationId, .stream = (activity)->streamId, \
        .context = (activity)->contextId, .graph = (activity)->graphId,           \
        .graph_node = (activity)->graphNodeId                                     \
  }

/* Whether @id is news. The memo may forget, which only costs a repeated definition. */
static bool
is_first_use (uint64_t id)
{
  static uint64_t memo[MEMO_SIZE];

  return __atomic_exchange_n (&memo[(id * 0x9E3779B97F4A7C15u >> 32) % MEMO_SIZE], id,
                              __ATOMIC_RELAXED) != id;
}

static void
define_name (uint64_t id, WplRecordType user, const char *text)
{
  WplNameRecord record = { WPL_HEAD (WplNameRecord, WPL_RECORD_NAME, user), id };

  wpl_sink_write (&record.head, text, NULL);
}

/* By content, since a pointer can be reused once its module is unloaded. The top bit keeps these
 * apart from the ids of API calls and threads. */
static uint64_t
kernel_name_id (const char *name)
{
  size_t length = strlen (name);
  uint64_t hash = length;

  for (size_t i = 0; i < length; i += 8)
    {
      uint64_t word = 0;

      memcpy (&word, name + i, length - i < 8 ? length - i : 8);
      hash = (hash ^ word) * 0x9E3779B97F4A7C15u;
      hash ^= hash >> 29;
    }
  return hash | UINT64_C (1) << 63;
}

/* Work that was captured into a graph, or had not run at a forced flush, has no times. */
static bool
is_timed (int64_t start, int64_t end)
{
  return start > 0 && end >= start;
}

static void
write_work (const WplGpuRecord *work)
{
  if (is_timed (work->start, work->end))
    wpl_sink_write (&work->head, NULL, NULL);
}

static void
write_kernel (const CUpti_ActivityKernel8 *kernel)
{
  const char *name = kernel->name != NULL ? kernel->name : "";
  WplKernelRecord record = {
    .gpu = GPU_RECORD (WplKernelRecord, WPL_RECORD_KERNEL, kernel),
    .name = kernel_name_id (name),
    .grid = { kernel->gridX, kernel->gridY, kernel->gridZ },
    .block = { kernel->blockX, kernel->blockY, kernel->blockZ },
    .registers = kernel->registersPerThread,
    .static_shared = kernel->staticSharedMemory,
    .dynamic_shared = kernel->dynamicSharedMemory,
    .local_per_thread = kernel->localMemoryPerThread,
  };

  if (is_first_use (record.name))
    define_name (record.name, WPL_RECORD_KERNEL, name);
  write_work (&record.gpu);
}

static void
write_copy (const CUpti_ActivityMemcpy5 *copy)
{
  WplMemoryRecord record = { GPU_RECORD (WplMemoryRecord, WPL_RECORD_COPY, copy),
                             copy->bytes,
                             copy->copyKind,
                             copy->srcKind,
                             copy->dstKind,
                             copy->deviceId };

  write_work (&record.gpu);
}

static void
write_peer_copy (const CUpti_ActivityMemcpyPtoP4 *copy)
{
  WplMemoryRecord record = { GPU_RECORD (WplMemoryRecord, WPL_RECORD_COPY, copy),
                             copy->bytes,
                             copy->copyKind,
                             copy->srcKind,
                             copy->dstKind,
                             copy->dstDeviceId };

  write_work (&record.gpu);
}

static void
write_memset (const CUpti_ActivityMemset4 *set)
{
  WplMemoryRecord record = { GPU_RECORD (WplMemoryRecord, WPL_RECORD_MEMSET, set),
                             .bytes = set->bytes, .destination_kind = set->memoryKind };

  write_work (&record.gpu);
}

/* Autograd's threads launch kernels but use no NVTX, so only this gives them their names. */
static void
write_thread_comm (uint32_t tid)
{
  WplRecord record = WPL_HEAD (WplRecord, WPL_RECORD_THREAD_COMM, tid);
  WplProcStat thread;
  char entry[32];

  snprintf (entry, sizeof entry, "self/task/%u", tid);
  if (wpl_proc_stat_read (entry, &thread))
    wpl_sink_write (&record, thread.comm, NULL);
}

static void
write_api_call (const WplCupti *cupti, const CUpti_ActivityAPI *call)
{
  bool is_driver = call->kind == CUPTI_ACTIVITY_KIND_DRIVER;
  CUpti_CallbackDomain domain =
      is_driver ? CUPTI_CB_DOMAIN_DRIVER_API : CUPTI_CB_DOMAIN_RUNTIME_API;
  WplApiRecord record = {
    WPL_HEAD (WplApiRecord, WPL_RECORD_API, call->threadId),
    .start = (int64_t) call->start,
    .end = (int64_t) call->end,
    .name = (uint64_t) domain << 32 | call->cbid,
    .correlation = call->correlationId,
    .result = call->returnValue,
    .is_driver = is_driver,
  };
  const char *name = NULL;

  if (is_first_use (record.name) &&
      cupti->cuptiGetCallbackName (domain, call->cbid, &name) == CUPTI_SUCCESS && name != NULL)
    define_name (record.name, WPL_RECORD_API, name);
  if (is_first_use (call->threadId))
    write_thread_comm (call->threadId);
  if (is_timed (record.start, record.end))
    wpl_sink_write (&record.head, NULL, NULL);
}

static void
write_device (const CUpti_ActivityDevice4 *device)
{
  WplDeviceRecord record = {
    WPL_HEAD (WplDeviceRecord, WPL_RECORD_DEVICE, device->id),
    .memory = device->globalMemorySize,
    .multiprocessors = device->numMultiprocessors,
    .compute_major = device->computeCapabilityMajor,
    .compute_minor = device->computeCapabilityMinor,
  };

  memcpy (record.uuid, device->isMigEnabled ? &device->migUuid : &device->uuid, sizeof record.uuid);
  wpl_sink_write (&record.head, device->name, NULL);
}

CUptiResult
wpl_cupti_write_records (const WplCupti *cupti, uint8_t *buffer, size_t size)
{
  CUpti_Activity *activity = NULL;
  CUptiResult result = CUPTI_SUCCESS;

  while (size > 0 &&
         (result = cupti->cuptiActivityGetNextRecord (buffer, size, &activity)) == CUPTI_SUCCESS)
    {
      const void *record = activity;

      switch (activity->kind)
        {
        case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
          write_kernel (record);
          break;
        case CUPTI_ACTIVITY_KIND_MEMCPY:
          write_copy (record);
          break;
        case CUPTI_ACTIVITY_KIND_MEMCPY2:
          write_peer_copy (record);
          break;
        case CUPTI_ACTIVITY_KIND_MEMSET:
          write_memset (record);
          break;
        case CUPTI_ACTIVITY_KIND_RUNTIME:
        case CUPTI_ACTIVITY_KIND_DRIVER:
          write_api_call (cupti, record);
          break;
        case CUPTI_ACTIVITY_KIND_DEVICE:
          write_device (record);
          break;
        default:
          break;
        }
    }

  /* The buffer's end, and an incomplete record there. */
  return result == CUPTI_ERROR_MAX_LIMIT_REACHED || result == CUPTI_ERROR_INVALID_KIND
             ? CUPTI_SUCCESS
             : result;
}
