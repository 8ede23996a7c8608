/* A double of libcuda.so.1: loads the injection library and passes scripted work to the tracer. */

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <cuda.h>

#include "cuda-double-tracer.h"
#include "cuda-double.h"
#include "double-export.h"

static _Atomic (CudaDoubleTracer) attached_tracer;
static _Atomic (pid_t) initialised_process;

DOUBLE_EXPORT void
cuda_double_attach_tracer (CudaDoubleTracer tracer)
{
  attached_tracer = tracer;
}

static void
trace (const CudaDoubleCall *call)
{
  CudaDoubleTracer tracer = attached_tracer;

  if (tracer != NULL)
    tracer (call);
}

static void
load_injection (void)
{
  const char *path = getenv ("CUDA_INJECTION64_PATH");
  if (path == NULL || *path == '\0')
    return;

  void *library = dlopen (path, RTLD_NOW | RTLD_LOCAL);
  int (*initialize) (void) =
      library ? (int (*) (void)) dlsym (library, "InitializeInjection") : NULL;
  if (initialize != NULL)
    initialize ();
  else
    fprintf (stderr, "cuda double: cannot inject: %s\n", dlerror ());
}

static void
initialise (void)
{
  load_injection ();
  trace (&(CudaDoubleCall){ .type = CUDA_DOUBLE_CALL_INIT });
  initialised_process = getpid ();
}

/* A child forked after initialisation cannot use CUDA. */
static CUresult
check_initialised (void)
{
  return initialised_process == getpid () ? CUDA_SUCCESS : CUDA_ERROR_NOT_INITIALIZED;
}

DOUBLE_EXPORT CUresult
cuInit (unsigned int Flags)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  if (Flags != 0)
    return CUDA_ERROR_INVALID_VALUE;
  pthread_once (&once, initialise);
  return check_initialised ();
}

DOUBLE_EXPORT CUresult
cuDeviceGetCount (int *count)
{
  if (count == NULL)
    return CUDA_ERROR_INVALID_VALUE;

  CUresult result = check_initialised ();
  if (result == CUDA_SUCCESS)
    *count = CUDA_DOUBLE_DEVICE_COUNT;
  return result;
}

static CUresult
submit (CudaDoubleCall call)
{
  if (call.device >= CUDA_DOUBLE_DEVICE_COUNT ||
      call.destination_device >= CUDA_DOUBLE_DEVICE_COUNT)
    return CUDA_ERROR_INVALID_DEVICE;
  if (call.stream >= CUDA_DOUBLE_STREAM_COUNT)
    return CUDA_ERROR_INVALID_HANDLE;

  CUresult result = cuInit (0);
  if (result == CUDA_SUCCESS)
    trace (&call);
  return result;
}

DOUBLE_EXPORT int
cuda_double_launch (const char *name, uint32_t device, uint32_t stream, uint64_t duration_ns)
{
  return submit ((CudaDoubleCall){
      .type = CUDA_DOUBLE_CALL_LAUNCH,
      .kernel_name = name,
      .device = device,
      .stream = stream,
      .duration_ns = duration_ns,
  });
}

DOUBLE_EXPORT int
cuda_double_graph_launch (const char *name,
                          uint32_t node_count,
                          uint32_t device,
                          uint32_t stream,
                          uint64_t node_duration_ns)
{
  return submit ((CudaDoubleCall){
      .type = CUDA_DOUBLE_CALL_GRAPH_LAUNCH,
      .kernel_name = name,
      .node_count = node_count,
      .device = device,
      .stream = stream,
      .duration_ns = node_duration_ns,
  });
}

DOUBLE_EXPORT int
cuda_double_memcpy (
    CudaDoubleCopyKind kind, uint64_t bytes, uint32_t device, uint32_t stream, uint64_t duration_ns)
{
  return submit ((CudaDoubleCall){
      .type = CUDA_DOUBLE_CALL_MEMCPY,
      .copy_kind = kind,
      .bytes = bytes,
      .device = device,
      .stream = stream,
      .duration_ns = duration_ns,
  });
}

DOUBLE_EXPORT int
cuda_double_peer_copy (uint64_t bytes,
                       uint32_t source_device,
                       uint32_t destination_device,
                       uint32_t stream,
                       uint64_t duration_ns)
{
  return submit ((CudaDoubleCall){
      .type = CUDA_DOUBLE_CALL_PEER_COPY,
      .bytes = bytes,
      .device = source_device,
      .destination_device = destination_device,
      .stream = stream,
      .duration_ns = duration_ns,
  });
}

DOUBLE_EXPORT int
cuda_double_memset (uint64_t bytes, uint32_t device, uint32_t stream, uint64_t duration_ns)
{
  return submit ((CudaDoubleCall){
      .type = CUDA_DOUBLE_CALL_MEMSET,
      .bytes = bytes,
      .device = device,
      .stream = stream,
      .duration_ns = duration_ns,
  });
}

DOUBLE_EXPORT int
cuda_double_synchronize (void)
{
  return submit ((CudaDoubleCall){ .type = CUDA_DOUBLE_CALL_SYNCHRONIZE });
}

DOUBLE_EXPORT int
cuda_double_device_reset (void)
{
  return submit ((CudaDoubleCall){ .type = CUDA_DOUBLE_CALL_DEVICE_RESET });
}
