/* A stand-in for a CUDA program. It runs on the driver double and marks its work with real NVTX. */

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <cuda.h>
#include <nvtx3/nvToolsExt.h>

#include "cuda-double.h"

#define MICROSECONDS(count) (UINT64_C (1000) * (count))
#define KIBIBYTES(count) (UINT64_C (1024) * (count))

/* gemm(float const*, float const*, float*, int) */
#define GEMM_KERNEL "_Z4gemmPKfS0_Pfi"
/* void demo::reduce<float>(float const*, float*, int) */
#define REDUCE_KERNEL "_ZN4demo6reduceIfEEvPKT_PS1_i"

enum
{
  MAIN_STREAM = 7,
  SIDE_STREAM = 8,
  SECOND_DEVICE_STREAM = 9,
  USAGE_EXIT_STATUS = 2,
};

static void
check (int result)
{
  if (result != 0)
    {
      fprintf (stderr, "double-workload: a call failed with %d\n", result);
      exit (EXIT_FAILURE);
    }
}

static void *
launch_on_second_device (void *unused)
{
  nvtxRangePushA ("worker");
  for (int i = 0; i < 2; i++)
    check (cuda_double_launch (REDUCE_KERNEL, 1, SECOND_DEVICE_STREAM, MICROSECONDS (200)));
  nvtxRangePop ();
  return NULL;
}

static void
run_step (void)
{
  nvtxRangePushA ("step");
  nvtxRangePushA ("forward");
  check (cuda_double_launch (GEMM_KERNEL, 0, MAIN_STREAM, MICROSECONDS (300)));
  nvtxRangePop ();
  check (cuda_double_launch ("scale_kernel", 0, SIDE_STREAM, MICROSECONDS (50)));
  nvtxRangePop ();
}

/* Tests depend on every name and number here. README.md lists them. */
static void
run_basic (void)
{
  pthread_t worker;

  nvtxRangePushA ("upload");
  check (cuda_double_memcpy (CUDA_DOUBLE_HOST_TO_DEVICE, KIBIBYTES (1024), 0, MAIN_STREAM,
                             MICROSECONDS (100)));
  check (cuda_double_memset (KIBIBYTES (4), 0, MAIN_STREAM, MICROSECONDS (10)));
  nvtxRangePop ();

  for (int i = 0; i < 3; i++)
    run_step ();

  nvtxRangePushA ("graph");
  check (cuda_double_graph_launch ("graph_node_kernel", 4, 0, MAIN_STREAM, MICROSECONDS (20)));
  nvtxRangePop ();

  check (cuda_double_launch ("unranged_kernel", 0, MAIN_STREAM, MICROSECONDS (5)));

  /* This range is open while the worker launches, but does not own the worker's kernels. */
  nvtxRangePushA ("join");
  check (pthread_create (&worker, NULL, launch_on_second_device, NULL));
  check (pthread_join (worker, NULL));
  nvtxRangePop ();

  nvtxRangePushA ("download");
  check (cuda_double_peer_copy (KIBIBYTES (2048), 0, 1, MAIN_STREAM, MICROSECONDS (150)));
  check (cuda_double_memcpy (CUDA_DOUBLE_DEVICE_TO_HOST, KIBIBYTES (512), 1, SECOND_DEVICE_STREAM,
                             MICROSECONDS (80)));
  check (cuda_double_synchronize ());
  nvtxRangePop ();
}

static double
read_seconds (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec / 1e9;
}

static void
run_loop (double seconds)
{
  double deadline = read_seconds () + seconds;

  while (read_seconds () < deadline)
    {
      nvtxRangePushA ("tick");
      check (cuda_double_launch ("loop_kernel", 0, MAIN_STREAM, MICROSECONDS (10)));
      nvtxRangePop ();
      usleep (1000);
    }
  check (cuda_double_synchronize ());
}

static void
run_many (uint64_t count)
{
  for (uint64_t i = 0; i < count; i++)
    check (cuda_double_launch ("many_kernel", 0, MAIN_STREAM, 100));
  check (cuda_double_synchronize ());
}

static void
run_phase (const char *range, const char *kernel)
{
  nvtxRangePushA (range);
  for (int i = 0; i < 3; i++)
    check (cuda_double_launch (kernel, 0, MAIN_STREAM, MICROSECONDS (100)));
  nvtxRangePop ();
}

static void
run_fork (void)
{
  run_phase ("before_fork", "before_fork_kernel");

  pid_t child = fork ();
  if (child == 0)
    {
      nvtxRangePushA ("child");
      nvtxRangePop ();
      exit (EXIT_SUCCESS);
    }

  int status;
  if (child < 0 || waitpid (child, &status, 0) < 0)
    {
      perror ("double-workload");
      exit (EXIT_FAILURE);
    }
  /* Passed on, or a rule broken in the child would go unnoticed. */
  if (status != 0)
    exit (WIFEXITED (status) ? WEXITSTATUS (status) : 128 + WTERMSIG (status));

  run_phase ("after_fork", "after_fork_kernel");
  check (cuda_double_synchronize ());
}

static void
run_reset (void)
{
  run_phase ("before_reset", "before_reset_kernel");
  check (cuda_double_device_reset ());
  _exit (EXIT_SUCCESS);
}

static bool
parse_amount (const char *text, double *amount)
{
  char *end;

  *amount = strtod (text, &end);
  return end != text && *end == '\0' && *amount >= 0 && *amount <= 1e12;
}

int
main (int argc, char **argv)
{
  const char *mode = argc > 1 ? argv[1] : "";
  double amount = 0;
  bool has_amount = argc == 3 && parse_amount (argv[2], &amount);

  check (cuInit (0));
  if (argc == 2 && strcmp (mode, "basic") == 0)
    run_basic ();
  else if (argc == 2 && strcmp (mode, "fork") == 0)
    run_fork ();
  else if (argc == 2 && strcmp (mode, "reset") == 0)
    run_reset ();
  else if (has_amount && strcmp (mode, "loop") == 0)
    run_loop (amount);
  else if (has_amount && strcmp (mode, "many") == 0)
    run_many ((uint64_t) amount);
  else
    {
      fputs ("usage: double-workload basic | loop SECONDS | many N | fork | reset\n", stderr);
      return USAGE_EXIT_STATUS;
    }
  return EXIT_SUCCESS;
}
