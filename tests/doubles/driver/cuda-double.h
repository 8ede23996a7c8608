/* Scripted GPU work for the driver double. Only plain C types, so that ctypes can call it too.
 *
 * Each call stands for one CUDA runtime call: it initialises the driver if need be and returns a
 * CUresult. GPU work lasts exactly as long as asked. It starts 1 us after the call returns, or when
 * the work before it on the same stream ends. With no CUPTI double attached the calls do nothing.
 */

#pragma once

#include <stdint.h>

enum
{
  CUDA_DOUBLE_DEVICE_COUNT = 2,
  CUDA_DOUBLE_STREAM_COUNT = 256,
};

/* Numbered as CUPTI numbers its copy kinds. */
typedef enum
{
  CUDA_DOUBLE_HOST_TO_DEVICE = 1,
  CUDA_DOUBLE_DEVICE_TO_HOST = 2,
  CUDA_DOUBLE_DEVICE_TO_DEVICE = 8,
} CudaDoubleCopyKind;

int cuda_double_launch (const char *name, uint32_t device, uint32_t stream, uint64_t duration_ns);

/* The nodes are kernels that run back to back and share the launch's correlation id. */
int cuda_double_graph_launch (const char *name,
                              uint32_t node_count,
                              uint32_t device,
                              uint32_t stream,
                              uint64_t node_duration_ns);

int cuda_double_memcpy (CudaDoubleCopyKind kind,
                        uint64_t bytes,
                        uint32_t device,
                        uint32_t stream,
                        uint64_t duration_ns);

/* Runs on a stream of the source device. */
int cuda_double_peer_copy (uint64_t bytes,
                           uint32_t source_device,
                           uint32_t destination_device,
                           uint32_t stream,
                           uint64_t duration_ns);

int cuda_double_memset (uint64_t bytes, uint32_t device, uint32_t stream, uint64_t duration_ns);

/* Sleeps until the work queued on every device has ended. */
int cuda_double_synchronize (void);

/* Synchronises, then destroys the context of device 0. */
int cuda_double_device_reset (void);
