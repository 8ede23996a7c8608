/* An ordinary program that uses the real NVTX 3 headers, and knows nothing of Warpline. */

#include <nvtx3/nvToolsExt.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EVENT(type, member, value)                                        \
  (&(nvtxEventAttributes_t){ NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE, \
                             .messageType = NVTX_MESSAGE_TYPE_##type, .message.member = (value) })
#define N_THREADS 4

void work_in_module (void);

static void
run_spellings (void)
{
  nvtxStringHandle_t registered = nvtxDomainRegisterStringA (NULL, "registered");
  nvtxRangeId_t ids[3];

  nvtxRangePushA ("push");
  nvtxRangePushW (L"wide π 😀");
  nvtxRangePushEx (EVENT (REGISTERED, registered, registered));
  nvtxMarkA ("mark");
  nvtxMarkW (L"wide mark");
  nvtxMarkEx (EVENT (REGISTERED, registered, nvtxDomainRegisterStringW (NULL, L"wide registered")));
  for (int i = 0; i < 3; i++)
    nvtxRangePop ();

  ids[0] = nvtxRangeStartA ("start");
  ids[1] = nvtxRangeStartW (L"wide start");
  ids[2] = nvtxRangeStartEx (EVENT (UNICODE, unicode, L"start with attributes"));
  for (int i = 0; i < 3; i++)
    nvtxRangeEnd (ids[i]);
}

static void
run_domains (void)
{
  nvtxDomainHandle_t library = nvtxDomainCreateW (L"library");

  /* Each domain has a stack of its own, so these two cross. */
  nvtxRangePushA ("default");
  work_in_module ();
  nvtxRangePop ();
  nvtxDomainMarkEx (library, EVENT (ASCII, ascii, "mark"));
  nvtxDomainRangePop (library);

  nvtxDomainRangeEnd (library, nvtxDomainRangeStartEx (library, EVENT (ASCII, ascii, "start")));
  nvtxDomainDestroy (library);
}

static void *
end_on_named_thread (void *id)
{
  nvtxNameOsThreadA (syscall (SYS_gettid), "loader");
  nvtxMarkA ("on named thread");
  nvtxRangeEnd (*(nvtxRangeId_t *) id);
  return NULL;
}

static void *
mark_on_pthread (void *unused)
{
  pthread_setname_np (pthread_self (), "pool");
  nvtxMarkA ("on pthread");
  return NULL;
}

static void
run_on_threads (void *(*function) (void *), void *data, int count)
{
  pthread_t threads[N_THREADS];

  for (int i = 0; i < count; i++)
    if (pthread_create (&threads[i], NULL, function, data) != 0)
      abort ();
  for (int i = 0; i < count; i++)
    pthread_join (threads[i], NULL);
}

static void
run_threads (void)
{
  nvtxRangeId_t id = nvtxRangeStartA ("handed over");

  nvtxMarkA ("on main thread");
  run_on_threads (end_on_named_thread, &id, 1);
  run_on_threads (mark_on_pthread, NULL, 1);
}

static void *
repeat (void *count)
{
  for (long i = 0; i < *(long *) count; i++)
    {
      nvtxRangePushA ("repeated");
      nvtxRangePop ();
    }
  return NULL;
}

static void
run_misuse (void)
{
  static char huge[100000];

  nvtxRangePop ();
  nvtxRangeEnd (0);
  nvtxRangePushA (NULL);
  nvtxRangePop ();
  nvtxRangePushA ("bad \xFF byte");
  nvtxRangePop ();
  nvtxRangePushA (memset (huge, 'x', sizeof huge - 1));
  nvtxRangePop ();
  nvtxRangePushA ("never popped");
}

int
main (int argc, char **argv)
{
  const char *mode = argc > 1 ? argv[1] : "";
  long count = argc > 2 ? strtol (argv[2], NULL, 10) : 1;

  if (strcmp (mode, "spellings") == 0)
    run_spellings ();
  else if (strcmp (mode, "domains") == 0)
    run_domains ();
  else if (strcmp (mode, "threads") == 0)
    run_threads ();
  else if (strcmp (mode, "misuse") == 0)
    run_misuse ();
  else if (strcmp (mode, "repeat") == 0)
    run_on_threads (repeat, &count, N_THREADS);
  else if (strcmp (mode, "die") == 0)
    {
      nvtxRangePushA ("open");
      repeat (&count);
      raise (SIGKILL);
    }
  else
    return 2;
  return puts ("done") < 0;
}
