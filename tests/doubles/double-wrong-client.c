/* An injection library that makes the one mistake named by DOUBLE_WRONG_CLIENT_MISTAKE, to prove
 * that the CUPTI double notices. With none named it is a correct client. It loads the library at
 * DOUBLE_WRONG_CLIENT_CUPTI and prints what it is given, one JSON object a line. */

#include <dlfcn.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <cupti_version.h>

#include "double-export.h"

/* Small, so that even a short workload fills some. */
#define BUFFER_SIZE 1024

#define CUPTI(function) ((__typeof__ (&function)) dlsym (libcupti, #function))

/* One write a line, unbuffered: threads, fork and _exit then neither mix, repeat nor lose lines. */
#define PRINT(format, ...) dprintf (STDOUT_FILENO, "{" format "}\n", __VA_ARGS__)
#define PRINT_GPU_WORK(work, format, ...)                                                       \
  PRINT (format ", \"device\": %u, \"stream\": %u, \"correlation\": %u, \"start\": %" PRIu64    \
                ", \"end\": %" PRIu64,                                                          \
         __VA_ARGS__, (work)->deviceId, (work)->streamId, (work)->correlationId, (work)->start, \
         (work)->end)

int InitializeInjection (void);

static void *libcupti;
static pid_t traced_process;

static bool
makes_mistake (const char *mistake)
{
  const char *chosen = getenv ("DOUBLE_WRONG_CLIENT_MISTAKE");

  return chosen != NULL && strcmp (chosen, mistake) == 0;
}

static bool
succeeded (CUptiResult result)
{
  const char *name = "";

  if (result == CUPTI_SUCCESS)
    return true;
  CUPTI (cuptiGetResultString) (result, &name);
  PRINT ("\"type\": \"error\", \"code\": %d, \"name\": \"%s\"", result, name);
  return makes_mistake ("call-after-failed-initialisation");
}

static uint64_t
read_clock (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return (uint64_t) now.tv_sec * 1000000000 + now.tv_nsec;
}

static void
print_api_call (const CUpti_ActivityAPI *api, CUpti_CallbackDomain domain)
{
  const char *name = "";

  CUPTI (cuptiGetCallbackName) (domain, api->cbid, &name);
  PRINT ("\"type\": \"api\", \"name\": \"%s\", \"thread\": %u, \"correlation\": %u, \"start\": "
         "%" PRIu64 ", \"end\": %" PRIu64,
         name, api->threadId, api->correlationId, api->start, api->end);
}

static void
print_record (const void *record)
{
  const CUpti_ActivityKernel8 *kernel = record;
  const CUpti_ActivityMemcpy5 *copy = record;
  const CUpti_ActivityMemcpyPtoP4 *peer_copy = record;
  const CUpti_ActivityMemset4 *fill = record;
  const CUpti_ActivityDevice4 *device = record;
  CUpti_ActivityKind kind = ((const CUpti_Activity *) record)->kind;

  switch (kind)
    {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
      PRINT_GPU_WORK (kernel, "\"type\": \"kernel\", \"name\": \"%s\", \"graph_node\": %" PRIu64,
                      kernel->name, kernel->graphNodeId);
      break;
    case CUPTI_ACTIVITY_KIND_MEMCPY:
      PRINT_GPU_WORK (copy, "\"type\": \"memcpy\", \"bytes\": %" PRIu64, copy->bytes);
      break;
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
      PRINT_GPU_WORK (peer_copy, "\"type\": \"peer_copy\", \"bytes\": %" PRIu64, peer_copy->bytes);
      break;
    case CUPTI_ACTIVITY_KIND_MEMSET:
      PRINT_GPU_WORK (fill, "\"type\": \"memset\", \"bytes\": %" PRIu64, fill->bytes);
      break;
    case CUPTI_ACTIVITY_KIND_RUNTIME:
      print_api_call (record, CUPTI_CB_DOMAIN_RUNTIME_API);
      break;
    case CUPTI_ACTIVITY_KIND_DRIVER:
      print_api_call (record, CUPTI_CB_DOMAIN_DRIVER_API);
      break;
    case CUPTI_ACTIVITY_KIND_DEVICE:
      PRINT ("\"type\": \"device\", \"name\": \"%s\", \"uuid_byte\": %u", device->name,
             (uint8_t) device->uuid.bytes[0]);
      break;
    default:
      PRINT ("\"type\": \"unknown\", \"kind\": %d", kind);
    }
}

/* Kernel records grew from 208 to 216 bytes in 13.0. */
static void
read_kernel_byte (const CUpti_Activity *record, size_t offset)
{
  if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
    (void) ((const volatile uint8_t *) record)[offset];
}

static void
lend_buffer (uint8_t **buffer, size_t *size, size_t *record_limit)
{
  static _Alignas(8) uint8_t only_buffer[BUFFER_SIZE + 1];

  *size = BUFFER_SIZE;
  *record_limit = 0;
  if (makes_mistake ("misaligned-buffer"))
    *buffer = only_buffer + 1;
  else if (makes_mistake ("buffer-still-held"))
    *buffer = only_buffer;
  else if (makes_mistake ("declined-buffer"))
    *buffer = NULL;
  else
    *buffer = malloc (BUFFER_SIZE);
}

static void
print_dropped_count (void)
{
  size_t dropped = 0;

  if (!makes_mistake ("unread-drop-count"))
    CUPTI (cuptiActivityGetNumDroppedRecords) (NULL, 0, &dropped);
  if (dropped > 0)
    PRINT ("\"type\": \"dropped\", \"count\": %zu", dropped);
}

static void
read_buffer (CUcontext context, uint32_t stream, uint8_t *buffer, size_t size, size_t valid_size)
{
  CUpti_Activity *record = NULL;

  PRINT ("\"type\": \"buffer\", \"thread\": %d", gettid ());
  while (CUPTI (cuptiActivityGetNextRecord) (buffer, valid_size, &record) == CUPTI_SUCCESS)
    {
      print_record (record);
      if (makes_mistake ("reads-209-kernel-bytes"))
        read_kernel_byte (record, 208);
      if (makes_mistake ("reads-217-kernel-bytes"))
        read_kernel_byte (record, 216);
    }
  print_dropped_count ();
  free (buffer);
}

static void
flush_before_context_dies (void *userdata,
                           CUpti_CallbackDomain domain,
                           CUpti_CallbackId cbid,
                           const void *data)
{
  CUPTI (cuptiActivityFlushAll) (0);
}

static void
flush_at_exit (void)
{
  if (getpid () != traced_process && !makes_mistake ("call-in-forked-child"))
    return;

  CUPTI (cuptiActivityFlushAll)
  (makes_mistake ("no-forced-final-flush") ? 0 : CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  print_dropped_count ();
}

static bool
subscribe (void)
{
  CUpti_SubscriberHandle subscriber = NULL;

  return succeeded (CUPTI (cuptiSubscribe) (&subscriber, flush_before_context_dies, NULL)) &&
         succeeded (CUPTI (cuptiEnableCallback) (1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                                                 CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING));
}

static bool
set_thread_id_type (void)
{
  return succeeded (CUPTI (cuptiSetThreadIdType) (CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM));
}

static bool
set_clock (void)
{
  return succeeded (CUPTI (cuptiActivityRegisterTimestampCallback) (read_clock));
}

static bool
register_buffer_callbacks (void)
{
  return succeeded (CUPTI (cuptiActivityRegisterCallbacks) (lend_buffer, read_buffer));
}

static bool
enable_kinds (void)
{
  static const CUpti_ActivityKind kinds[] = {
    CUPTI_ACTIVITY_KIND_DEVICE, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
    CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMCPY2,
    CUPTI_ACTIVITY_KIND_MEMSET, CUPTI_ACTIVITY_KIND_RUNTIME,
    CUPTI_ACTIVITY_KIND_DRIVER,
  };

  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
    if (!succeeded (CUPTI (cuptiActivityEnable) (kinds[i])))
      return false;
  return true;
}

static void
make_early_mistake (void)
{
  if (makes_mistake ("enable-before-buffer-callbacks"))
    enable_kinds ();
  if (makes_mistake ("flush-before-buffer-callbacks"))
    CUPTI (cuptiActivityFlushAll) (0);
}

static void
make_late_mistake (void)
{
  if (makes_mistake ("second-subscriber"))
    subscribe ();
  if (makes_mistake ("thread-id-type-set-late"))
    set_thread_id_type ();
  if (makes_mistake ("clock-set-late"))
    set_clock ();
  if (makes_mistake ("serialising-kernel-kind"))
    CUPTI (cuptiActivityEnable) (CUPTI_ACTIVITY_KIND_KERNEL);
  if (makes_mistake ("kernels-disabled"))
    CUPTI (cuptiActivityDisable) (CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
}

DOUBLE_EXPORT int
InitializeInjection (void)
{
  const char *path = getenv ("DOUBLE_WRONG_CLIENT_CUPTI");
  uint32_t version = 0;

  libcupti = path != NULL ? dlopen (path, RTLD_NOW) : NULL;
  if (libcupti == NULL)
    {
      fputs ("double-wrong-client: DOUBLE_WRONG_CLIENT_CUPTI names no library\n", stderr);
      _exit (EXIT_FAILURE);
    }

  traced_process = getpid ();
  CUPTI (cuptiGetVersion) (&version);
  PRINT ("\"type\": \"start\", \"version\": %u, \"process\": %d", version, traced_process);

  make_early_mistake ();
  if (subscribe () && set_thread_id_type () && set_clock () && register_buffer_callbacks () &&
      enable_kinds ())
    {
      make_late_mistake ();
      atexit (flush_at_exit);
    }
  return 1;
}
