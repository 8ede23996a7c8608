#include "capture/collector/wpl-sink.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "capture/collector/wpl-sink-file.h"

#define LARGEST_CHUNK (256u * 1024u)
#define MAX_TENTATIVE 64

/* A begin that was written outside the window. */
typedef struct
{
  uint64_t key;
  int64_t time;
  uint64_t commit_before;
  uint64_t commit_after;
} Tentative;

typedef struct
{
  WplChunkHeader *chunk;
  uint32_t size;
  uint64_t commit;
  unsigned n_tentative;
  Tentative tentative[MAX_TENTATIVE];
} Writer;

static const WplControl *control;
static pthread_key_t exit_key;
static uint64_t last_range_id;
static _Thread_local Writer writer;

static void
drop_chunk (void *unused)
{
  if (writer.chunk != NULL)
    munmap (writer.chunk, writer.size);
  writer.chunk = NULL;
  writer.size = 0;
  writer.commit = 0;
  writer.n_tentative = 0;
}

static void
leave_parents_file (void)
{
  drop_chunk (NULL);
  wpl_sink_file_after_fork_in_child ();
}

static void
start_once (void)
{
  int saved_errno = errno;

  if (pthread_key_create (&exit_key, drop_chunk) == 0 &&
      pthread_atfork (wpl_sink_file_before_fork, wpl_sink_file_after_fork_in_parent,
                      leave_parents_file) == 0)
    control = wpl_sink_file_map_control ();
  errno = saved_errno;
}

bool
wpl_sink_start (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  pthread_once (&once, start_once);
  return control != NULL;
}

WplControl
wpl_sink_get_window (void)
{
  return (WplControl){ __atomic_load_n (&control->start, __ATOMIC_RELAXED),
                       __atomic_load_n (&control->stop, __ATOMIC_RELAXED) };
}

bool
wpl_sink_is_recording (int64_t time)
{
  WplControl window = wpl_sink_get_window ();

  return window.start <= time && time < window.stop;
}

static void
set_commit (Writer *self, uint64_t commit)
{
  self->commit = commit;
  __atomic_store_n (&self->chunk->commit, commit, __ATOMIC_RELEASE);
}

static void
write_thread_comm (void)
{
  WplRecord record = WPL_HEAD (WplRecord, WPL_RECORD_THREAD_COMM, writer.chunk->tid);
  char comm[17] = "";

  if (prctl (PR_GET_NAME, comm) == 0)
    wpl_sink_write (&record, comm, NULL);
}

/* Chunks start small, since a program may have thousands of threads that record little. */
static __attribute__ ((noinline)) bool
next_chunk (Writer *self, uint32_t record_size)
{
  const uint32_t room_for_comm = 32;
  int saved_errno = errno;
  bool is_first = self->chunk == NULL;
  uint32_t size = self->size < LARGEST_CHUNK ? 2 * self->size : LARGEST_CHUNK;

  if (size < sizeof (WplChunkHeader) + room_for_comm + record_size)
    size = sizeof (WplChunkHeader) + room_for_comm + record_size;

  drop_chunk (NULL);
  self->chunk = wpl_sink_file_map_more (&size);
  if (self->chunk != NULL)
    {
      self->size = size;
      *self->chunk =
          (WplChunkHeader){ .magic = WPL_CHUNK_MAGIC, .size = size, .tid = syscall (SYS_gettid) };
      pthread_setspecific (exit_key, self);
      if (is_first)
        write_thread_comm ();
    }
  errno = saved_errno;
  return self->chunk != NULL;
}

/* Returns the record's size, or 0 if the sink has stopped. */
static inline uint32_t
append (Writer *self, const WplRecord *record, const char *text, const char *second_text)
{
  uint32_t fixed_size = 8u * record->text_offset;
  uint32_t text_size = text != NULL ? strnlen (text, WPL_RECORD_MAX_TEXT) + 1 : 0;
  uint32_t second_size =
      text != NULL && second_text != NULL ? strnlen (second_text, WPL_RECORD_MAX_TEXT) + 1 : 0;
  uint32_t size = (fixed_size + text_size + second_size + 7) & ~7u;
  char *out;

  if (sizeof (WplChunkHeader) + (uint32_t) self->commit + size > self->size &&
      !next_chunk (self, size))
    return 0;

  out = (char *) (self->chunk + 1) + (uint32_t) self->commit;
  memset (out + size - 8, 0, 8);
  memcpy (out, record, fixed_size);
  ((WplRecord *) (void *) out)->size = size / 8;
  if (text_size != 0)
    {
      memcpy (out + fixed_size, text, text_size - 1);
      out[fixed_size + text_size - 1] = '\0';
    }
  if (second_size != 0)
    memcpy (out + fixed_size + text_size, second_text, second_size - 1);

  set_commit (self, wpl_chunk_commit_extend (self->commit, out, size));
  return size;
}

void
wpl_sink_write (const WplRecord *record, const char *text, const char *second_text)
{
  append (&writer, record, text, second_text);
}

void
wpl_sink_begin (
    const WplRecord *record, int64_t time, uint64_t key, const char *text, const char *second_text)
{
  Writer *self = &writer;
  uint64_t commit_before = self->commit;
  uint32_t size = append (self, record, text, second_text);

  /* The last test fails if the record started a new chunk. */
  if (size != 0 && !wpl_sink_is_recording (time) && self->n_tentative < MAX_TENTATIVE &&
      (uint32_t) self->commit == (uint32_t) commit_before + size)
    self->tentative[self->n_tentative++] = (Tentative){ key, time, commit_before, self->commit };
}

void
wpl_sink_end (const WplRecord *record, int64_t time, uint64_t key)
{
  Writer *self = &writer;

  if (self->n_tentative > 0)
    {
      const Tentative *latest = &self->tentative[--self->n_tentative];
      WplControl window = wpl_sink_get_window ();

      if (latest->key == key && latest->commit_after == self->commit &&
          (time < window.start || latest->time >= window.stop))
        {
          set_commit (self, latest->commit_before);
          return;
        }
      self->n_tentative = 0;
    }
  append (self, record, NULL, NULL);
}

uint64_t
wpl_sink_new_range_id (void)
{
  return __atomic_add_fetch (&last_range_id, 1, __ATOMIC_RELAXED);
}

void
wpl_sink_end_range (uint64_t id)
{
  WplRangeRecord record = { WPL_HEAD (WplRangeRecord, WPL_RECORD_END, 0), .time = wpl_now (),
                            .id = id };

  wpl_sink_end (&record.head, record.time, id);
}
