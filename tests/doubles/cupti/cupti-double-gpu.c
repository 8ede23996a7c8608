/* The pretend GPU's timeline, kept on the client's clock: each stream runs its work in order. */

#include <errno.h>
#include <pthread.h>
#include <time.h>

#include "cupti-double.h"

enum
{
  LAUNCH_LATENCY_NS = 1000,
  NS_PER_SECOND = 1000000000,
};

static pthread_mutex_t timeline_lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t stream_idle_at[CUDA_DOUBLE_DEVICE_COUNT][CUDA_DOUBLE_STREAM_COUNT];
static uint64_t all_idle_at;

uint64_t
gpu_queue (uint32_t device, uint32_t stream, uint64_t submitted, uint64_t duration_ns)
{
  uint64_t *idle_at = &stream_idle_at[device][stream];
  uint64_t start = submitted + LAUNCH_LATENCY_NS;

  pthread_mutex_lock (&timeline_lock);
  if (start < *idle_at)
    start = *idle_at;
  *idle_at = start + duration_ns;
  if (all_idle_at < *idle_at)
    all_idle_at = *idle_at;
  pthread_mutex_unlock (&timeline_lock);
  return start;
}

void
gpu_wait_until_idle (void)
{
  pthread_mutex_lock (&timeline_lock);
  uint64_t idle_at = all_idle_at;
  pthread_mutex_unlock (&timeline_lock);

  uint64_t now = settings_read_clock ();
  if (idle_at <= now)
    return;

  struct timespec left = { (idle_at - now) / NS_PER_SECOND, (idle_at - now) % NS_PER_SECOND };
  while (nanosleep (&left, &left) != 0 && errno == EINTR)
    ;
}
