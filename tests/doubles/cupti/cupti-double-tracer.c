/* Turns the driver double's calls into activity records. */

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cupti-double.h"

enum
{
  NO_DRIVER_CALL = 0,
  LAUNCHES_PER_ODDITY = 100,
};

/* What links GPU work to the API call that queued it. */
typedef struct
{
  uint32_t correlation_id;
  uint64_t time;
} Submission;

typedef struct KernelName
{
  struct KernelName *next;
  char text[];
} KernelName;

static atomic_uint last_correlation_id;

/* Records point at their kernel's name long after the caller's string has gone. */
static const char *
intern_kernel_name (const char *text)
{
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static KernelName *names;

  if (text == NULL)
    return NULL;

  pthread_mutex_lock (&lock);
  KernelName *name = names;
  while (name != NULL && strcmp (name->text, text) != 0)
    name = name->next;
  if (name == NULL)
    {
      size_t size = strlen (text) + 1;

      name = malloc (sizeof *name + size);
      if (name == NULL)
        abort ();
      memcpy (name->text, text, size);
      name->next = names;
      names = name;
    }
  pthread_mutex_unlock (&lock);
  return name->text;
}

static uint32_t
get_context_id (uint32_t device)
{
  return device + 1;
}

static void
emit (const void *record, size_t size, uint64_t end)
{
  if (settings_is_enabled (((const CUpti_Activity *) record)->kind))
    buffers_append (record, size, end);
}

static void
emit_devices (void)
{
  for (uint32_t id = 0; id < CUDA_DOUBLE_DEVICE_COUNT; id++)
    {
      CUpti_ActivityDevice4 device = {
        .kind = CUPTI_ACTIVITY_KIND_DEVICE,
        .id = id,
        .name = "Double GPU",
        .computeCapabilityMajor = 9,
        .computeCapabilityMinor = 0,
        .globalMemorySize = UINT64_C (80) << 30,
        .globalMemoryBandwidth = 3000000000, /* kB/s */
        .constantMemorySize = 64 << 10,
        .l2CacheSize = 50 << 20,
        .coreClockRate = 1980000, /* kHz */
        .numThreadsPerWarp = 32,
        .numMemcpyEngines = 3,
        .numMultiprocessors = 132,
        .maxIPC = 4,
        .maxWarpsPerMultiprocessor = 64,
        .maxBlocksPerMultiprocessor = 32,
        .maxSharedMemoryPerMultiprocessor = 228 << 10,
        .maxRegistersPerMultiprocessor = 65536,
        .maxRegistersPerBlock = 65536,
        .maxSharedMemoryPerBlock = 48 << 10,
        .maxThreadsPerBlock = 1024,
        .maxBlockDimX = 1024,
        .maxBlockDimY = 1024,
        .maxBlockDimZ = 64,
        .maxGridDimX = INT32_MAX,
        .maxGridDimY = 65535,
        .maxGridDimZ = 65535,
        .isCudaVisible = 1,
      };

      memset (&device.uuid, 0xd0 + id, sizeof device.uuid);
      emit (&device, sizeof device, 0);
    }
}

/* Keeps nested calls strictly inside one another even on a coarse clock. */
static uint64_t
read_clock_after (uint64_t earlier)
{
  uint64_t now = settings_read_clock ();

  return now > earlier ? now : earlier + 1;
}

/* Ends a call now. Returns the time. */
static uint64_t
emit_api_call (CUpti_ActivityKind kind,
               CUpti_CallbackId cbid,
               uint32_t correlation_id,
               uint64_t start,
               uint64_t last_event)
{
  CUpti_ActivityAPI api = {
    .kind = kind,
    .cbid = cbid,
    .start = start,
    .end = read_clock_after (last_event),
    .processId = (uint32_t) getpid (),
    .threadId = settings_get_thread_id (),
    .correlationId = correlation_id,
  };

  emit (&api, sizeof api, 0);
  return api.end;
}

static Submission
emit_submission (CUpti_CallbackId runtime_cbid, CUpti_CallbackId driver_cbid)
{
  uint32_t id = ++last_correlation_id;
  uint64_t start = settings_read_clock ();
  uint64_t last_event = start;

  if (driver_cbid != NO_DRIVER_CALL)
    {
      uint64_t driver_start = read_clock_after (start);

      last_event =
          emit_api_call (CUPTI_ACTIVITY_KIND_DRIVER, driver_cbid, id, driver_start, driver_start);
    }
  return (Submission){ id, emit_api_call (CUPTI_ACTIVITY_KIND_RUNTIME, runtime_cbid, id, start,
                                          last_event) };
}

/* The four kinds of GPU record name these fields alike but lay them out differently. */
#define QUEUE_AND_EMIT(record, call, submission)                                              \
  do                                                                                          \
    {                                                                                         \
      (record).deviceId = (call)->device;                                                     \
      (record).contextId = get_context_id ((call)->device);                                   \
      (record).streamId = (call)->stream;                                                     \
      (record).correlationId = (submission).correlation_id;                                   \
      (record).start =                                                                        \
          gpu_queue ((call)->device, (call)->stream, (submission).time, (call)->duration_ns); \
      (record).end = (record).start + (call)->duration_ns;                                    \
      emit (&(record), sizeof (record), (record).end);                                        \
    }                                                                                         \
  while (0)

static CUpti_ActivityKernel8
describe_kernel (const char *name)
{
  return (CUpti_ActivityKernel8){
    .kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
    .name = intern_kernel_name (name),
    .gridX = 64,
    .gridY = 2,
    .gridZ = 1,
    .blockX = 128,
    .blockY = 1,
    .blockZ = 1,
    .registersPerThread = 32,
    .staticSharedMemory = 1024,
    .dynamicSharedMemory = 2048,
  };
}

/* Records that a client must step over: the first launch brings them, then every hundredth. */
static void
mix_in_oddities (const CudaDoubleCall *call)
{
  static atomic_uint launch_count;

  if (!settings_is_enabled (CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) ||
      launch_count++ % LAUNCHES_PER_ODDITY != 0)
    return;

  CUpti_Activity unknown = { .kind = UNKNOWN_ACTIVITY_KIND };
  buffers_append (&unknown, sizeof unknown, 0);

  CUpti_ActivityKernel8 untimed = describe_kernel ("double_untimed_kernel");
  untimed.deviceId = call->device;
  untimed.contextId = get_context_id (call->device);
  untimed.streamId = call->stream;
  untimed.correlationId = ++last_correlation_id;
  emit (&untimed, sizeof untimed, 0);
}

static void
trace_launch (const CudaDoubleCall *call)
{
  mix_in_oddities (call);

  Submission submission = emit_submission (CUPTI_RUNTIME_TRACE_CBID_cudaLaunchKernel_v7000,
                                           CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel);
  CUpti_ActivityKernel8 kernel = describe_kernel (call->kernel_name);

  QUEUE_AND_EMIT (kernel, call, submission);
}

static void
trace_graph_launch (const CudaDoubleCall *call)
{
  static atomic_uint last_graph_id;
  Submission submission = emit_submission (CUPTI_RUNTIME_TRACE_CBID_cudaGraphLaunch_v10000,
                                           CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch);
  CUpti_ActivityKernel8 kernel = describe_kernel (call->kernel_name);

  kernel.graphId = ++last_graph_id;
  for (uint32_t node = 0; node < call->node_count; node++)
    {
      kernel.graphNodeId = (uint64_t) kernel.graphId << 32 | node;
      QUEUE_AND_EMIT (kernel, call, submission);
    }
}

static void
trace_memcpy (const CudaDoubleCall *call)
{
  Submission submission =
      emit_submission (CUPTI_RUNTIME_TRACE_CBID_cudaMemcpyAsync_v3020, NO_DRIVER_CALL);
  CUpti_ActivityMemcpy5 copy = {
    .kind = CUPTI_ACTIVITY_KIND_MEMCPY,
    .copyKind = call->copy_kind,
    .srcKind = CUPTI_ACTIVITY_MEMORY_KIND_DEVICE,
    .dstKind = CUPTI_ACTIVITY_MEMORY_KIND_DEVICE,
    .bytes = call->bytes,
  };

  /* One of each kind of host memory, so that a client that mixes up the two ends is caught. */
  if (call->copy_kind == CUDA_DOUBLE_HOST_TO_DEVICE)
    copy.srcKind = CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
  else if (call->copy_kind == CUDA_DOUBLE_DEVICE_TO_HOST)
    copy.dstKind = CUPTI_ACTIVITY_MEMORY_KIND_PINNED;
  QUEUE_AND_EMIT (copy, call, submission);
}

static void
trace_peer_copy (const CudaDoubleCall *call)
{
  Submission submission =
      emit_submission (CUPTI_RUNTIME_TRACE_CBID_cudaMemcpyPeerAsync_v4000, NO_DRIVER_CALL);
  CUpti_ActivityMemcpyPtoP4 copy = {
    .kind = CUPTI_ACTIVITY_KIND_MEMCPY2,
    .copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_PTOP,
    .srcKind = CUPTI_ACTIVITY_MEMORY_KIND_DEVICE,
    .dstKind = CUPTI_ACTIVITY_MEMORY_KIND_DEVICE,
    .bytes = call->bytes,
    .srcDeviceId = call->device,
    .srcContextId = get_context_id (call->device),
    .dstDeviceId = call->destination_device,
    .dstContextId = get_context_id (call->destination_device),
  };

  QUEUE_AND_EMIT (copy, call, submission);
}

static void
trace_memset (const CudaDoubleCall *call)
{
  Submission submission =
      emit_submission (CUPTI_RUNTIME_TRACE_CBID_cudaMemsetAsync_v3020, NO_DRIVER_CALL);
  CUpti_ActivityMemset4 fill = {
    .kind = CUPTI_ACTIVITY_KIND_MEMSET,
    .memoryKind = CUPTI_ACTIVITY_MEMORY_KIND_DEVICE,
    .bytes = call->bytes,
  };

  QUEUE_AND_EMIT (fill, call, submission);
}

/* A reset's own record comes after its callback, so a flush in that callback cannot include it. */
static void
trace_blocking_call (CUpti_CallbackId cbid)
{
  uint32_t correlation_id = ++last_correlation_id;
  uint64_t start = settings_read_clock ();

  gpu_wait_until_idle ();
  if (cbid == CUPTI_RUNTIME_TRACE_CBID_cudaDeviceReset_v3020)
    subscriber_announce_context_destroy ();
  emit_api_call (CUPTI_ACTIVITY_KIND_RUNTIME, cbid, correlation_id, start, start);
}

void
tracer_record_call (const CudaDoubleCall *call)
{
  switch (call->type)
    {
    case CUDA_DOUBLE_CALL_INIT:
      emit_devices ();
      break;
    case CUDA_DOUBLE_CALL_LAUNCH:
      trace_launch (call);
      break;
    case CUDA_DOUBLE_CALL_GRAPH_LAUNCH:
      trace_graph_launch (call);
      break;
    case CUDA_DOUBLE_CALL_MEMCPY:
      trace_memcpy (call);
      break;
    case CUDA_DOUBLE_CALL_PEER_COPY:
      trace_peer_copy (call);
      break;
    case CUDA_DOUBLE_CALL_MEMSET:
      trace_memset (call);
      break;
    case CUDA_DOUBLE_CALL_SYNCHRONIZE:
      trace_blocking_call (CUPTI_RUNTIME_TRACE_CBID_cudaDeviceSynchronize_v3020);
      break;
    case CUDA_DOUBLE_CALL_DEVICE_RESET:
      trace_blocking_call (CUPTI_RUNTIME_TRACE_CBID_cudaDeviceReset_v3020);
      break;
    }
}
