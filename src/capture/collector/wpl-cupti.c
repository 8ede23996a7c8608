/* The driver's injection interface: starts CUPTI, follows the recording's window from a thread of
 * its own, and flushes. After CUPTI's first failure it is left alone, since further calls crash. */

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "capture/collector/wpl-cupti-records.h"
#include "capture/collector/wpl-sink-file.h"
#include "capture/collector/wpl-sink.h"

#define MILLISECOND INT64_C (1000000)
#define BUFFER_SIZE (1024 * 1024)
#define TICK (20 * MILLISECOND)
#define FLUSH_INTERVAL (200 * MILLISECOND)

/* Tracing is on for this long around the window: before it, so that enabling is over when the
 * window opens; after it, so that work that was running then can end. The reader crops the rest. */
#define MARGIN (100 * MILLISECOND)

#define CALL(function, ...) check (#function, cupti.function (__VA_ARGS__))

WPL_EXPORT int InitializeInjection (void);

static WplCupti cupti;
static pid_t owner;
static bool has_failed;
static bool is_tracing;

static pthread_t timer;
static sem_t timer_started;
static bool has_timer;
static bool is_exiting;

static void
report (WplGpuStatus status, const char *detail)
{
  WplRecord record = WPL_HEAD (WplRecord, WPL_RECORD_GPU_STATUS, status);

  wpl_sink_write (&record, detail, NULL);
}

/* A forked child inherits CUPTI's state but none of its threads. */
static bool
is_usable (void)
{
  return !__atomic_load_n (&has_failed, __ATOMIC_RELAXED) && getpid () == owner;
}

static bool
check (const char *function, CUptiResult result)
{
  const char *name = NULL;
  char detail[256];

  if (result == CUPTI_SUCCESS)
    return true;

  __atomic_store_n (&has_failed, true, __ATOMIC_RELAXED);
  if (cupti.cuptiGetResultString (result, &name) != CUPTI_SUCCESS)
    name = NULL;
  snprintf (detail, sizeof detail, "%s: %s, code %d", function,
            name != NULL ? name : "unknown error", (int) result);
  report (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED ? WPL_GPU_BUSY : WPL_GPU_FAILED,
          detail);
  return false;
}

static uint64_t CUPTIAPI
read_clock (void)
{
  return wpl_now ();
}

/* Without memory CUPTI drops records, and counts them. */
static void CUPTIAPI
provide_buffer (uint8_t **buffer, size_t *size, size_t *max_records)
{
  *buffer = malloc (BUFFER_SIZE);
  *size = *buffer != NULL ? BUFFER_SIZE : 0;
  *max_records = 0;
}

static void CUPTIAPI
take_buffer (CUcontext context, uint32_t stream, uint8_t *buffer, size_t size, size_t used)
{
  size_t n_dropped = 0;

  if (is_usable () &&
      check ("cuptiActivityGetNextRecord", wpl_cupti_write_records (&cupti, buffer, used)) &&
      cupti.cuptiActivityGetNumDroppedRecords (context, stream, &n_dropped) == CUPTI_SUCCESS &&
      n_dropped > 0)
    {
      WplRecord record =
          WPL_HEAD (WplRecord, WPL_RECORD_DROPPED, n_dropped < UINT32_MAX ? n_dropped : UINT32_MAX);

      wpl_sink_write (&record, NULL, NULL);
    }
  free (buffer);
}

static void
flush_everything (void)
{
  int64_t time = wpl_now ();

  if (is_usable ())
    CALL (cuptiActivityFlushAll, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  wpl_sink_file_set_gpu_flushed (time);
}

/* A context takes its unread records with it. */
static void CUPTIAPI
on_context_destroyed (void *data,
                      CUpti_CallbackDomain domain,
                      CUpti_CallbackId id,
                      const void *details)
{
  flush_everything ();
}

static void
follow_window (void)
{
  /* CONCURRENT_KERNEL, because plain KERNEL would make the kernels run one at a time. */
  static const CUpti_ActivityKind kinds[] = {
    CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
    CUPTI_ACTIVITY_KIND_MEMCPY2,           CUPTI_ACTIVITY_KIND_MEMSET,
    CUPTI_ACTIVITY_KIND_RUNTIME,           CUPTI_ACTIVITY_KIND_DRIVER,
  };
  WplControl window = wpl_sink_get_window ();
  int64_t time = wpl_now ();
  bool should_trace = time + MARGIN >= window.start && time - MARGIN < window.stop;

  if (should_trace == is_tracing)
    return;
  is_tracing = should_trace;

  for (size_t i = 0; i < sizeof kinds / sizeof kinds[0] && is_usable (); i++)
    if (should_trace)
      CALL (cuptiActivityEnable, kinds[i]);
    else
      CALL (cuptiActivityDisable, kinds[i]);
  if (!should_trace)
    flush_everything ();
}

static void *
run_timer (void *unused)
{
  int64_t next_flush = wpl_now () + FLUSH_INTERVAL;

  sem_post (&timer_started);
  while (!__atomic_load_n (&is_exiting, __ATOMIC_RELAXED) && is_usable ())
    {
      follow_window ();
      if (!is_tracing)
        wpl_sink_file_set_gpu_flushed (wpl_now ());
      else if (is_usable () && wpl_now () >= next_flush)
        {
          CALL (cuptiActivityFlushAll, 0);
          next_flush = wpl_now () + FLUSH_INTERVAL;
        }
      nanosleep (&(struct timespec){ .tv_nsec = TICK }, NULL);
    }

  /* Nothing more will come, so the engine need not wait. */
  if (!is_usable ())
    wpl_sink_file_set_gpu_flushed (INT64_MAX);
  return NULL;
}

/* The thread must never be the one that takes a signal meant for the program. */
static void
start_timer (void)
{
  sigset_t all, previous;

  sem_init (&timer_started, 0, 0);
  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, &previous);
  has_timer = pthread_create (&timer, NULL, run_timer, NULL) == 0;
  pthread_sigmask (SIG_SETMASK, &previous, NULL);

  /* A starting thread takes locks, such as a sanitizer's, that a fork now would leave locked. */
  while (has_timer && sem_wait (&timer_started) != 0 && errno == EINTR)
    ;
  if (has_timer)
    pthread_setname_np (timer, "warpline");
  else
    report (WPL_GPU_FAILED, "pthread_create");
}

static void
finish (void)
{
  if (getpid () != owner)
    return;

  __atomic_store_n (&is_exiting, true, __ATOMIC_RELAXED);
  if (has_timer)
    pthread_join (timer, NULL);
  flush_everything ();
}

/* The clock and the kind of thread id must be set before anything is enabled. */
static bool
set_up (void)
{
  CUpti_SubscriberHandle subscriber;

  return CALL (cuptiSubscribe, &subscriber, on_context_destroyed, NULL) &&
         CALL (cuptiEnableCallback, 1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
               CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) &&
         CALL (cuptiSetThreadIdType, CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM) &&
         CALL (cuptiActivityRegisterTimestampCallback, read_clock) &&
         CALL (cuptiActivityRegisterCallbacks, provide_buffer, take_buffer) &&
         CALL (cuptiActivityEnable, CUPTI_ACTIVITY_KIND_DEVICE);
}

static void
start (void)
{
  char reason[512];

  owner = getpid ();
  if (!wpl_cupti_open (&cupti, reason, sizeof reason))
    {
      report (WPL_GPU_NO_CUPTI, reason);
      return;
    }
  if (!set_up ())
    return;

  report (WPL_GPU_TRACING, NULL);
  wpl_sink_file_set_gpu_flushed (wpl_now ());
  follow_window ();
  start_timer ();
  atexit (finish);
}

/* Succeeds whatever happens: the program's CUDA must work even if it cannot be recorded. */
int
InitializeInjection (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  int saved_errno = errno;

  if (wpl_sink_start ())
    pthread_once (&once, start);
  errno = saved_errno;
  return 1;
}
