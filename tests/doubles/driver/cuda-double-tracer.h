/* The private link between the two doubles. As with the real pair, CUPTI attaches itself to the
 * driver, so the driver needs no idea which libcupti the client chose. */

#pragma once

#include <stdint.h>

#include "cuda-double.h"

typedef enum
{
  CUDA_DOUBLE_CALL_INIT,
  CUDA_DOUBLE_CALL_LAUNCH,
  CUDA_DOUBLE_CALL_GRAPH_LAUNCH,
  CUDA_DOUBLE_CALL_MEMCPY,
  CUDA_DOUBLE_CALL_PEER_COPY,
  CUDA_DOUBLE_CALL_MEMSET,
  CUDA_DOUBLE_CALL_SYNCHRONIZE,
  CUDA_DOUBLE_CALL_DEVICE_RESET,
} CudaDoubleCallType;

typedef struct
{
  CudaDoubleCallType type;
  uint32_t device;
  uint32_t stream;
  uint64_t duration_ns;
  const char *kernel_name;
  uint32_t node_count;
  uint64_t bytes;
  CudaDoubleCopyKind copy_kind;
  uint32_t destination_device;
} CudaDoubleCall;

typedef void (*CudaDoubleTracer) (const CudaDoubleCall *call);

void cuda_double_attach_tracer (CudaDoubleTracer tracer);
