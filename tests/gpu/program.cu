// A small CUDA program whose every launch and copy has an NVTX range. `run` checks its recording.

#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#include <cuda_runtime.h>
#include <nvtx3/nvToolsExt.h>

constexpr int count = 1 << 22, block = 256, grid = count / block;
constexpr size_t bytes = count * sizeof (float);

static void
check (cudaError_t result)
{
  if (result != cudaSuccess)
    {
      fprintf (stderr, "%s\n", cudaGetErrorString (result));
      exit (1);
    }
}

struct Range
{
  explicit Range (const char *name) { nvtxRangePushA (name); }
  ~Range () { nvtxRangePop (); }
};

#define DEFINE_KERNEL(name) \
  __global__ void name (float *values) { values[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

DEFINE_KERNEL (forward_kernel)
DEFINE_KERNEL (update_kernel)
DEFINE_KERNEL (worker_kernel)
DEFINE_KERNEL (graph_kernel)

static void
run_graph (float *values)
{
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t runnable;

  check (cudaStreamCreate (&stream));
  check (cudaStreamBeginCapture (stream, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < 4; i++)
    graph_kernel<<<grid, block, 0, stream>>> (values);
  check (cudaStreamEndCapture (stream, &graph));
  check (cudaGraphInstantiateWithFlags (&runnable, graph, 0));

  Range range ("graph");
  check (cudaGraphLaunch (runnable, stream));
  check (cudaStreamSynchronize (stream));
}

int
main (int argc, char **argv)
{
  std::vector<float> host (count, 1);
  float *values;

  check (cudaMalloc (&values, bytes));
  // With an argument it only finds out whether there is a GPU.
  if (argc > 1)
    return 0;

  {
    Range range ("memset");
    check (cudaMemset (values, 0, bytes));
  }
  {
    Range range ("upload");
    check (cudaMemcpy (values, host.data (), bytes, cudaMemcpyHostToDevice));
  }
  for (int i = 0; i < 3; i++)
    {
      Range step ("step");
      {
        Range forward ("forward");
        forward_kernel<<<grid, block>>> (values);
      }
      update_kernel<<<grid, block>>> (values);
    }
  {
    Range range ("join");
    std::thread ([values] {
      Range worker ("worker");
      worker_kernel<<<grid, block>>> (values);
    }).join ();
  }
  run_graph (values);
  {
    Range range ("download");
    check (cudaMemcpy (host.data (), values, bytes, cudaMemcpyDeviceToHost));
  }
  return host.back () == 12 ? 0 : 1;
}
