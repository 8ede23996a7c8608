/* The size of each record in the imitated release, and stepping through a buffer of them. */

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cupti-double.h"

enum
{
  KERNEL_SIZE = BY_RELEASE (208, 216),
  MEMCPY_SIZE = BY_RELEASE (88, 96),
  DEVICE_SIZE = BY_RELEASE (176, 184),
  PEER_COPY_SIZE = 96,
  MEMSET_SIZE = 88,
  API_SIZE = 40,
  UNKNOWN_SIZE = 24,
};

static_assert (sizeof (CUpti_ActivityKernel8) <= KERNEL_SIZE, "kernel record too large");
static_assert (sizeof (CUpti_ActivityMemcpy5) <= MEMCPY_SIZE, "copy record too large");
static_assert (sizeof (CUpti_ActivityDevice4) <= DEVICE_SIZE, "device record too large");
static_assert (sizeof (CUpti_ActivityMemcpyPtoP4) <= PEER_COPY_SIZE, "peer record too large");
static_assert (sizeof (CUpti_ActivityMemset4) <= MEMSET_SIZE, "memset record too large");
static_assert (sizeof (CUpti_ActivityAPI) <= API_SIZE, "API record too large");

/* Each thread's readable page, which an unreadable one follows. */
static pthread_key_t guarded_page_key;
static size_t page_size;

size_t
records_get_size (CUpti_ActivityKind kind)
{
  switch (kind)
    {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
      return KERNEL_SIZE;
    case CUPTI_ACTIVITY_KIND_MEMCPY:
      return MEMCPY_SIZE;
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
      return PEER_COPY_SIZE;
    case CUPTI_ACTIVITY_KIND_MEMSET:
      return MEMSET_SIZE;
    case CUPTI_ACTIVITY_KIND_DEVICE:
      return DEVICE_SIZE;
    case CUPTI_ACTIVITY_KIND_RUNTIME:
    case CUPTI_ACTIVITY_KIND_DRIVER:
      return API_SIZE;
    default:
      return UNKNOWN_SIZE;
    }
}

static void
unmap_guarded_page (void *page)
{
  munmap (page, 2 * page_size);
}

__attribute__ ((constructor)) static void
create_guarded_page_key (void)
{
  page_size = (size_t) sysconf (_SC_PAGESIZE);
  if (pthread_key_create (&guarded_page_key, unmap_guarded_page) != 0)
    abort ();
}

static uint8_t *
get_guard_start (void)
{
  uint8_t *page = pthread_getspecific (guarded_page_key);

  if (page == NULL)
    {
      page = mmap (NULL, 2 * page_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      if (page == MAP_FAILED || mprotect (page, page_size, PROT_READ | PROT_WRITE) != 0)
        abort ();
      pthread_setspecific (guarded_page_key, page);
    }
  return page + page_size;
}

/* The buffer is the client's, so no guard page can be put inside it. The last record is handed out
 * as a copy that ends against one instead. */
DOUBLE_EXPORT CUptiResult
cuptiActivityGetNextRecord (uint8_t *buffer, size_t validBufferSizeBytes, CUpti_Activity **record)
{
  ENTER (rules_enter);
  if (buffer == NULL || record == NULL)
    return CUPTI_ERROR_INVALID_PARAMETER;

  uint8_t *guard = get_guard_start ();
  uint8_t *end = buffer + validBufferSizeBytes;
  uint8_t *next = *record ? (uint8_t *) *record + records_get_size ((*record)->kind) : buffer;
  if (next == guard || next >= end)
    return CUPTI_ERROR_MAX_LIMIT_REACHED;

  size_t remaining = (size_t) (end - next);
  if (remaining < UNKNOWN_SIZE)
    return CUPTI_ERROR_INVALID_KIND;

  size_t size = records_get_size (((CUpti_Activity *) next)->kind);
  if (remaining < size)
    return CUPTI_ERROR_INVALID_KIND;

  *record = remaining == size ? memcpy (guard - size, next, size) : (void *) next;
  return CUPTI_SUCCESS;
}
