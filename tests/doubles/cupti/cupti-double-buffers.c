/* Borrows a buffer from the client for each thread, fills it and gives it back. Buffers go back
 * newest first, so a client that counts on their order fails. */

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cupti-double.h"

enum
{
  BUFFER_ALIGNMENT = 8,
  /* With fewer there would be no order to upset. */
  FULL_BUFFERS_PER_DELIVERY = 2,
};

typedef struct Buffer
{
  struct Buffer *older;
  uint8_t *bytes;
  size_t size;
  size_t used;
  size_t record_count;
  size_t record_limit; /* 0 for none */
  uint64_t complete_at;
  pid_t thread;
  bool is_full;
} Buffer;

static _Atomic (CUpti_BuffersCallbackRequestFunc) request_from_client;
static _Atomic (CUpti_BuffersCallbackCompleteFunc) return_to_client;

/* Never held while the client runs. */
static pthread_mutex_t held_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t buffer_filled = PTHREAD_COND_INITIALIZER;
static Buffer *newest_held;
static size_t full_count;

/* Makes a flush wait for a delivery that the worker has begun. */
static pthread_mutex_t delivery_lock = PTHREAD_MUTEX_INITIALIZER;

static atomic_size_t dropped_count;
static atomic_bool was_dropped_count_read;
static atomic_bool was_any_buffer_delivered;
static atomic_bool was_forced_flush_last;

/* Unlinks the full buffers, and those whose records are all complete by *@now if that is given. */
static Buffer *
take_deliverable (const uint64_t *now)
{
  Buffer *taken = NULL;
  Buffer **taken_end = &taken;

  pthread_mutex_lock (&held_lock);
  for (Buffer **link = &newest_held; *link != NULL;)
    {
      Buffer *buffer = *link;

      if (buffer->is_full || (now != NULL && buffer->complete_at <= *now))
        {
          *link = buffer->older;
          buffer->older = NULL;
          *taken_end = buffer;
          taken_end = &buffer->older;
        }
      else
        link = &buffer->older;
    }
  full_count = 0;
  pthread_mutex_unlock (&held_lock);
  return taken;
}

static void
inject_drops_once (void)
{
  if (atomic_exchange (&was_any_buffer_delivered, true))
    return;

  const char *count = getenv ("CUPTI_DOUBLE_DROP");
  if (count != NULL)
    dropped_count += strtoull (count, NULL, 10);
}

static void
deliver (const uint64_t *now)
{
  CUpti_BuffersCallbackCompleteFunc complete = return_to_client;

  pthread_mutex_lock (&delivery_lock);
  for (Buffer *buffer = take_deliverable (now), *older; buffer != NULL; buffer = older)
    {
      older = buffer->older;
      inject_drops_once ();
      complete (NULL, 0, buffer->bytes, buffer->size, buffer->used);
      free (buffer);
    }
  pthread_mutex_unlock (&delivery_lock);
}

static _Noreturn void *
deliver_full_buffers (void *started)
{
  sem_post (started);
  for (;;)
    {
      pthread_mutex_lock (&held_lock);
      while (full_count < FULL_BUFFERS_PER_DELIVERY)
        pthread_cond_wait (&buffer_filled, &held_lock);
      pthread_mutex_unlock (&held_lock);
      deliver (NULL);
    }
}

static void
pause_deliveries (void)
{
  pthread_mutex_lock (&delivery_lock);
}

static void
resume_deliveries (void)
{
  pthread_mutex_unlock (&delivery_lock);
}

static void
start_worker (void)
{
  static sem_t started;
  sigset_t all_signals;
  sigset_t caller_signals;
  pthread_t worker;

  /* Signals are for the program under test. Faults stay open so that sanitizers can report them. */
  sigfillset (&all_signals);
  sigdelset (&all_signals, SIGSEGV);
  pthread_sigmask (SIG_SETMASK, &all_signals, &caller_signals);
  sem_init (&started, 0, 0);
  if (pthread_create (&worker, NULL, deliver_full_buffers, &started) != 0)
    abort ();
  pthread_detach (worker);

  /* AddressSanitizer's allocator is not safe across fork: a child forked while the worker is
   * starting or delivering can hang at exit. Registered this late, the pause comes before the
   * client's own fork handlers take locks that a delivery needs. */
  sem_wait (&started);
  pthread_atfork (pause_deliveries, resume_deliveries, resume_deliveries);
  pthread_sigmask (SIG_SETMASK, &caller_signals, NULL);
}

static void
mark_full (Buffer *buffer)
{
  static pthread_once_t worker_once = PTHREAD_ONCE_INIT;

  pthread_once (&worker_once, start_worker);
  buffer->is_full = true;
  full_count++;
  pthread_cond_signal (&buffer_filled);
}

static bool
has_room (const Buffer *buffer, size_t size)
{
  return size <= buffer->size - buffer->used &&
         (buffer->record_limit == 0 || buffer->record_count < buffer->record_limit);
}

static Buffer *
find_open_buffer (pid_t thread)
{
  for (Buffer *buffer = newest_held; buffer != NULL; buffer = buffer->older)
    if (buffer->thread == thread && !buffer->is_full)
      return buffer;
  return NULL;
}

static bool
overlaps (const Buffer *first, const Buffer *second)
{
  return (uintptr_t) first->bytes < (uintptr_t) second->bytes + second->size &&
         (uintptr_t) second->bytes < (uintptr_t) first->bytes + first->size;
}

/* Called with the held lock, which it lets go meanwhile. Returns NULL if the client declines. */
static Buffer *
borrow_buffer (pid_t thread)
{
  CUpti_BuffersCallbackRequestFunc request = request_from_client;
  Buffer offer = { .thread = thread };

  pthread_mutex_unlock (&held_lock);
  request (&offer.bytes, &offer.size, &offer.record_limit);
  pthread_mutex_lock (&held_lock);

  if (offer.bytes == NULL || offer.size == 0)
    return NULL;
  if ((uintptr_t) offer.bytes % BUFFER_ALIGNMENT != 0)
    rules_break ("misaligned-buffer");
  for (const Buffer *held = newest_held; held != NULL; held = held->older)
    if (overlaps (held, &offer))
      rules_break ("buffer-still-held");

  Buffer *buffer = malloc (sizeof *buffer);
  if (buffer == NULL)
    abort ();
  *buffer = offer;
  buffer->older = newest_held;
  newest_held = buffer;
  return buffer;
}

void
buffers_append (const void *record, size_t size, uint64_t end)
{
  size_t padded_size = records_get_size (((const CUpti_Activity *) record)->kind);
  pid_t thread = gettid ();

  /* Other threads may go on working while the process exits, which no client can help. */
  if (thread == getpid ())
    was_forced_flush_last = false;

  pthread_mutex_lock (&held_lock);
  Buffer *buffer = find_open_buffer (thread);
  if (buffer != NULL && !has_room (buffer, padded_size))
    {
      mark_full (buffer);
      buffer = NULL;
    }
  if (buffer == NULL)
    buffer = borrow_buffer (thread);

  if (buffer != NULL && has_room (buffer, padded_size))
    {
      memcpy (buffer->bytes + buffer->used, record, size);
      memset (buffer->bytes + buffer->used + size, 0, padded_size - size);
      buffer->used += padded_size;
      buffer->record_count++;
      if (end > buffer->complete_at)
        buffer->complete_at = end;
    }
  else
    dropped_count++;
  pthread_mutex_unlock (&held_lock);
}

void
buffers_require_callbacks (const char *rule)
{
  if (request_from_client == NULL)
    rules_break (rule);
}

void
buffers_check_at_exit (void)
{
  if (!was_forced_flush_last)
    rules_break ("no-forced-final-flush");
  if (dropped_count > 0 || (was_any_buffer_delivered && !was_dropped_count_read))
    rules_break ("unread-drop-count");
}

DOUBLE_EXPORT CUptiResult
cuptiActivityRegisterCallbacks (CUpti_BuffersCallbackRequestFunc funcBufferRequested,
                                CUpti_BuffersCallbackCompleteFunc funcBufferCompleted)
{
  ENTER (rules_enter_initialisation);
  if (funcBufferRequested == NULL || funcBufferCompleted == NULL)
    return CUPTI_ERROR_INVALID_PARAMETER;

  return_to_client = funcBufferCompleted;
  request_from_client = funcBufferRequested;
  return CUPTI_SUCCESS;
}

DOUBLE_EXPORT CUptiResult
cuptiActivityFlushAll (uint32_t flag)
{
  ENTER (rules_enter);
  buffers_require_callbacks ("flush-before-buffer-callbacks");

  bool is_forced = (flag & CUPTI_ACTIVITY_FLAG_FLUSH_FORCED) != 0;
  uint64_t now = is_forced ? UINT64_MAX : settings_read_clock ();

  if (is_forced)
    was_forced_flush_last = true;
  deliver (&now);
  return CUPTI_SUCCESS;
}

DOUBLE_EXPORT CUptiResult
cuptiActivityGetNumDroppedRecords (CUcontext context, uint32_t streamId, size_t *dropped)
{
  was_dropped_count_read = true;
  ENTER (rules_enter);
  if (dropped == NULL)
    return CUPTI_ERROR_INVALID_PARAMETER;

  *dropped = atomic_exchange (&dropped_count, 0);
  return CUPTI_SUCCESS;
}
