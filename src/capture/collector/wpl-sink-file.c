#include "capture/collector/wpl-sink-file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/fs.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "capture/collector/wpl-sink.h"
#include "capture/wpl-proc-stat.h"

/* Left to the program, and to the engine for the manifest. It also keeps copy-on-write file systems
 * from running out under a mapped page, which would kill the program. */
#define FREE_SPACE_RESERVE (16u * 1024u * 1024u)

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static char folder[PATH_MAX - 64];
static char path[PATH_MAX];
static WplEventsHeader *header;
static uint32_t header_size;
static off_t file_size;
static bool is_forked;
static bool is_stopped;

const WplControl *
wpl_sink_file_map_control (void)
{
  const char *named = getenv (WPL_RECORDING_ENV);
  void *control = MAP_FAILED;
  struct stat status;
  int fd;

  if (named == NULL || (size_t) snprintf (folder, sizeof folder, "%s", named) >= sizeof folder)
    return NULL;

  snprintf (path, sizeof path, "%s/" WPL_RECORDING_CONTROL, folder);
  fd = open (path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return NULL;
  if (fstat (fd, &status) == 0 && status.st_size >= (off_t) sizeof (WplControl))
    control = mmap (NULL, sizeof (WplControl), PROT_READ, MAP_SHARED, fd, 0);
  close (fd);
  return control != MAP_FAILED ? control : NULL;
}

/* Returns an errno. The space is claimed first: a write to a mapping has no way to fail. */
static int
claim_space (int fd, uint32_t size)
{
  struct statvfs disk;
  struct rlimit limit;
  int failure;

  if (getrlimit (RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
      (rlim_t) file_size + size > limit.rlim_cur)
    return EFBIG;
  if (header != NULL && fstatvfs (fd, &disk) == 0 && disk.f_blocks != 0 &&
      (uint64_t) disk.f_bavail * disk.f_frsize < FREE_SPACE_RESERVE + size)
    return ENOSPC;

  do
    failure = posix_fallocate (fd, file_size, size);
  while (failure == EINTR);
  return failure;
}

/* Closes @fd. Holding no descriptor keeps the collector out of the way of programs that close or
 * count theirs. */
static void *
map_at_end (int fd, uint32_t *size)
{
  uint32_t page_size = sysconf (_SC_PAGESIZE);
  void *mapping = MAP_FAILED;
  int failure;

  if (fd < 0)
    return NULL;

  *size = (*size + page_size - 1) / page_size * page_size;
  failure = claim_space (fd, *size);
  if (failure == 0 && (mapping = mmap (NULL, *size, PROT_READ | PROT_WRITE, MAP_SHARED, fd,
                                       file_size)) == MAP_FAILED)
    failure = errno;
  close (fd);

  errno = failure;
  if (failure != 0)
    return NULL;
  file_size += *size;
  return mapping;
}

static int
create_file (void)
{
  int flags;
  int fd = -1;

  /* After exec(), or once its pid is used again, a process needs a further name. */
  errno = EEXIST;
  for (unsigned attempt = 0; fd < 0 && errno == EEXIST; attempt++)
    {
      snprintf (path, sizeof path, "%s/process-%d-%u" WPL_RECORDING_EVENTS_SUFFIX, folder,
                getpid (), attempt);
      fd = open (path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }

  /* On Btrfs, claimed space only stays claimed in a file that is not copied on write. */
  if (fd >= 0 && ioctl (fd, FS_IOC_GETFLAGS, &flags) == 0)
    {
      flags |= FS_NOCOW_FL;
      ioctl (fd, FS_IOC_SETFLAGS, &flags);
    }
  return fd;
}

static bool
ensure_header (void)
{
  WplProcStat process = { 0 };

  if (header != NULL)
    return true;

  header_size = sizeof *header;
  header = map_at_end (create_file (), &header_size);
  if (header == NULL)
    return false;

  wpl_proc_stat_read ("self", &process);
  *header = (WplEventsHeader){ .version = WPL_RECORDING_VERSION,
                               .pid = getpid (),
                               .start_ticks = process.start_ticks,
                               .is_forked = is_forked };
  memcpy (header->magic, WPL_EVENTS_MAGIC, sizeof header->magic);
  snprintf (header->name, sizeof header->name, "%s", program_invocation_short_name);
  return true;
}

static void
stop (int failure)
{
  __atomic_store_n (&is_stopped, true, __ATOMIC_RELAXED);
  if (header != NULL)
    header->stop_errno = failure;
  else
    dprintf (STDERR_FILENO, "warpline: process %d is not recorded: %s: %s\n", getpid (), folder,
             strerror (failure));
}

void *
wpl_sink_file_map_more (uint32_t *size)
{
  void *mapping = NULL;
  int cancel_state;

  if (__atomic_load_n (&is_stopped, __ATOMIC_RELAXED))
    return NULL;

  /* open() is a cancellation point, and a cancelled thread would keep the lock for ever. */
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancel_state);
  pthread_mutex_lock (&mutex);
  if (!is_stopped &&
      (!ensure_header () || (mapping = map_at_end (open (path, O_RDWR | O_CLOEXEC), size)) == NULL))
    stop (errno);
  if (header != NULL)
    header->file_size = file_size;
  pthread_mutex_unlock (&mutex);
  pthread_setcancelstate (cancel_state, NULL);
  return mapping;
}

void
wpl_sink_file_set_gpu_flushed (int64_t time)
{
  pthread_mutex_lock (&mutex);
  if (header != NULL)
    header->gpu_flushed = time;
  pthread_mutex_unlock (&mutex);
}

void
wpl_sink_file_before_fork (void)
{
  pthread_mutex_lock (&mutex);
}

void
wpl_sink_file_after_fork_in_parent (void)
{
  pthread_mutex_unlock (&mutex);
}

void
wpl_sink_file_after_fork_in_child (void)
{
  if (header != NULL)
    munmap (header, header_size);
  header = NULL;
  file_size = 0;
  is_forked = true;
  pthread_mutex_unlock (&mutex);
}

static __attribute__ ((destructor)) void
note_exit (void)
{
  if (pthread_mutex_trylock (&mutex) != 0)
    return;
  if (header != NULL)
    header->exit_time = wpl_now ();
  pthread_mutex_unlock (&mutex);
}
