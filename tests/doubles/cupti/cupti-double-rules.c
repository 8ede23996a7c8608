/* The gate that every CUPTI call passes: rules that hold for all of them, and injected faults. */

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cupti-double.h"

enum
{
  BROKEN_RULE_EXIT_STATUS = 86,
};

/* Set by the first initialisation call, not on load: a child may start CUDA if its parent has not.
 */
static _Atomic (pid_t) owning_process;
static atomic_bool has_initialisation_failed;
/* A client may give up on CUPTI after any failure, and then owes it nothing at exit. */
static atomic_bool has_injected_failure;

void
rules_break (const char *rule)
{
  dprintf (STDERR_FILENO, "cupti double: broken rule: %s\n", rule);
  _exit (BROKEN_RULE_EXIT_STATUS);
}

static CUptiResult
get_injected_result (const char *function)
{
  const char *fault = getenv ("CUPTI_DOUBLE_FAIL");
  size_t length = strlen (function);

  if (fault == NULL || strncmp (fault, function, length) != 0 || fault[length] != ':')
    return CUPTI_SUCCESS;
  has_injected_failure = true;
  return (CUptiResult) strtol (fault + length + 1, NULL, 10);
}

static CUptiResult
attach_to_driver (void)
{
  void *driver = dlopen ("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  void (*attach) (CudaDoubleTracer) = NULL;

  if (driver != NULL)
    {
      attach = (void (*) (CudaDoubleTracer)) dlsym (driver, "cuda_double_attach_tracer");
      dlclose (driver);
    }
  if (attach == NULL)
    return BY_RELEASE (CUPTI_ERROR_NOT_INITIALIZED, CUPTI_ERROR_UNKNOWN);

  attach (tracer_record_call);
  return CUPTI_SUCCESS;
}

/* For the calls that a client needs to report a failed initialisation. */
CUptiResult
rules_enter_query (const char *function)
{
  if (owning_process != 0 && owning_process != getpid ())
    rules_break ("call-in-forked-child");
  return get_injected_result (function);
}

CUptiResult
rules_enter (const char *function)
{
  CUptiResult result = rules_enter_query (function);

  if (has_initialisation_failed)
    rules_break ("call-after-failed-initialisation");
  return result;
}

CUptiResult
rules_enter_initialisation (const char *function)
{
  CUptiResult result = rules_enter (function);

  if (result == CUPTI_SUCCESS && owning_process == 0)
    result = attach_to_driver ();
  owning_process = getpid ();
  if (result != CUPTI_SUCCESS)
    has_initialisation_failed = true;
  return result;
}

/* Destructors run after the client's atexit handlers, which is where it should flush. */
__attribute__ ((destructor)) static void
check_at_exit (void)
{
  if (owning_process == getpid () && !has_initialisation_failed && !has_injected_failure &&
      settings_was_any_kind_enabled ())
    buffers_check_at_exit ();
}
