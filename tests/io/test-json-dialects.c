/* The files in fixtures/dialects: made-up traces, each in the manner of one writer. */

#include <glib/gstdio.h>

#include "io/wpl-load.h"
#include "wpl-test-read.h"

typedef struct
{
  const char *file;
  const char *expected;
} Case;

/* Times are in microseconds. "<" names a slice's parent, and "<-" its cause. */
static const Case cases[] = {
  { "phases.json", "host 1:Renderer (Home) / 2:io\n"
                   "  long @10+5\n"
                   "  short @10+1 < long @tts=4 @own=[1]\n"
                   "host 1:Renderer (Home) / 1:\n"
                   "  pair @10+10 b=1 a=2\n"
                   "  thread @11 < pair\n"
                   "  mark @14 < pair\n"
                   "host 1:Renderer (Home) / :\n"
                   "  process @12\n"
                   "host 1:Renderer (Home) / heap:\n"
                   "  heap @11 used=null state='3 left'\n"
                   "host 1:Renderer (Home) / object:\n"
                   "  object @10\n"
                   "  object @11 snapshot={'n': 1}\n"
                   "  object @12\n"
                   "host 1:Renderer (Home) / old:\n"
                   "  job @10+3\n"
                   "  job @11 < job\n"
                   "  job @12 < job\n"
                   "host 1:Renderer (Home) / heap:free 2.5\n"
                   "host 1:Renderer (Home) / heap:used 1 nan\n"
                   "host 1:Renderer (Home) / heap[7]:used 3\n"
                   "auxiliary : / :\n"
                   "  global @13\n" },
  { "async.json", "host 1: / a:\n"
                  "  big @1+2\n"
                  "  big @2+7\n"
                  "  step @2.5 < big\n"
                  "host 1: / b:\n"
                  "  local @1+2\n"
                  "host 1: / c:\n"
                  "  global @1+4 @bind_id=5\n"
                  "host 1: / d:\n"
                  "  scoped @1+2\n"
                  "  scoped @2+7\n"
                  "host 2: / b:\n"
                  "  local @2+7\n" },
  { "flows.json", "host 1: / 1:\n"
                  "  post @0+10\n"
                  "host 1: / 2:\n"
                  "  around @10+10\n"
                  "  next @30+10\n"
                  "host 1: / 3:\n"
                  "  out @1+1 @bind_id='0xA'\n"
                  "  in @5+1 @bind_id=10\n"
                  "flow steps: post -> around\n"
                  "flow to next: post -> next\n"
                  "flow steps: around -> next\n"
                  "flow : out -> in\n" },
  { "stacks.json",
    "host 0: / 9:\n"
    "  sample @4 Stack='run\\nmain (app)' @sf='2'\n"
    "host 7: / 2:\n"
    "  outer @1+1 Stack='main (app)' @sf=1\n"
    "  work @2+8 Stack='run\\nmain (app)' Stack at end='read (libc)\\nrun\\nmain (app)' @sf='2' "
    "@esf=3\n"
    "  cycles @3 < work Stack='read (libc)\\nrun\\nmain (app)' @cpu=0 @sf=3 @weight=5\n"
    "  tick @5 < work @stack=['main', 'run']\n"
    "  lost @6 < work @sf=99\n"
    "note system_trace\n" },
  { "kineto.json", "host 9:python / 9:\n"
                   "  net.py(12): forward @1+20 python net.py:12:forward\n"
                   "  aten::mm @2+9 operator < net.py(12): forward External id=4\n"
                   "  cudaGraphLaunch @12+2 api < net.py(12): forward correlation=2\n"
                   "  cuLaunchKernel @5+2 api < aten::mm correlation=1\n"
                   "host 9:python / 10:\n"
                   "  MmBackward0 @30+5 unfinished operator <- aten::mm finished=false\n"
                   "gpu 0:GPU 0 / -1:\n"
                   "  Context Sync @15+5 sync\n"
                   "gpu 0:GPU 0 / 7:\n"
                   "  early @4+3 kernel <- cuLaunchKernel correlation=1\n"
                   "  step @14.999+4.002 gpu-annotation\n"
                   "  ncclDevKernel @15+2 collective < step <- cudaGraphLaunch correlation=2\n"
                   "  Memset @17+2 memset < step <- cudaGraphLaunch correlation=2\n"
                   "auxiliary Spans: / PyTorch Profiler:\n"
                   "  PyTorch Profiler (0) @0+35 profiler\n"
                   "flow fwdbwd: aten::mm -> MmBackward0\n" },
  { "kineto-2021.json", "host 9: / 9:\n"
                        "  aten::add @1+9 operator External id=4\n"
                        "  cudaMemcpyAsync @2+2 api < aten::add\n"
                        "gpu 0: / stream 7:\n"
                        "  Memcpy HtoD @5+1 copy <- cudaMemcpyAsync\n"
                        "  no launch @7+1 kernel <- aten::add correlation=31 external id=4\n"
                        "  no operator @9+1 kernel correlation=4 External id=4\n" },
  { "pre-kineto.json", "host CPU functions: / 1:\n"
                       "  addmm @10.25+5.5\n"
                       "gpu CUDA functions: / 0:\n"
                       "  addmm @12+8\n"
                       "flow addmm: addmm -> addmm\n" },
  { "jax.json", "host 701:/host:CPU / 5:\n"
                "  $train.py:31 step @1+9.001 python train.py:31:step\n"
                "  $builtins len @2+1 < $train.py:31 step\n"
                "gpu 1:/device:GPU:0 / 13:\n"
                "  fusion @3+4 correlation_id='8'\n"
                "  gemm @5+4\n" },
  { "viztracer.json",
    "host 3: / 3:\n"
    "  outer (/src/a.py:1) @1+5 python /src/a.py:1:outer\n"
    "  print @7\n"
    "  inner (/src/a.py:7) @2.5+1.322 python /src/a.py:7:inner < outer (/src/a.py:1)\n" },
  { "onnxruntime.json", "host 4: / 4:\n"
                        "  model_run @0+20\n"
                        "  blk['a']\\dir_kernel_time @2+9 operator < model_run shape=[{'float': "
                        "[4, 4]}] op_name='MatMul'\n"
                        "gpu -1: / -1:\n"
                        "  sgemm @5+3 kernel stream='7'\n"
                        "warning invalid_escape\n"
                        "warning unescaped_quote\n" },
  { "rocprof.json", "host 2:CPU HIP API / 8:\n"
                    "  hipLaunchKernel @10+4 BeginNs='10250' EndNs='14900'\n"
                    "gpu 1:GPU0 / 0:\n"
                    "  vcopy @20+1\n"
                    "flow dep: hipLaunchKernel -> vcopy\n" },
  { "clang.json", "host 5: / 5:\n"
                  "  ExecuteCompiler @0+9\n"
                  "  Frontend @1+7 < ExecuteCompiler\n"
                  "host 5: / 6:\n"
                  "  Total Frontend @0+7 count=1\n"
                  "host 5: / Source:\n"
                  "  Source @1+5 detail='outer.h'\n"
                  "  Source @2+1 < Source detail='inner.h'\n" },
};

static const char *const kinds[WPL_N_KINDS] = {
  [WPL_KIND_OTHER] = "",
  [WPL_KIND_REGION] = " region",
  [WPL_KIND_ANNOTATION] = " annotation",
  [WPL_KIND_PYTHON] = " python",
  [WPL_KIND_OPERATOR] = " operator",
  [WPL_KIND_BACKWARD] = " backward",
  [WPL_KIND_API] = " api",
  [WPL_KIND_KERNEL] = " kernel",
  [WPL_KIND_COLLECTIVE] = " collective",
  [WPL_KIND_COPY] = " copy",
  [WPL_KIND_MEMSET] = " memset",
  [WPL_KIND_GPU_ANNOTATION] = " gpu-annotation",
  [WPL_KIND_SYNC] = " sync",
  [WPL_KIND_PROFILER] = " profiler",
};

static void
outline_slice (WplTrace *trace, WplSliceId id, GString *out)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  const WplLabel *label = wpl_slice_label (slices, id);

  g_string_append_printf (out, "  %s @%g", label->name, (double) slices->start[id] / 1000);
  if ((slices->flags[id] & WPL_SLICE_INSTANT) == 0)
    g_string_append_printf (out, "+%g", (double) slices->duration[id] / 1000);
  g_string_append (out, (slices->flags[id] & WPL_SLICE_UNFINISHED) != 0 ? " unfinished" : "");
  g_string_append (out, kinds[label->kind]);
  if (label->site != NULL)
    g_string_append_printf (out, " %s:%u:%s", label->site->file, label->site->first_line,
                            label->site->function);
  if (slices->parent[id] != WPL_NO_SLICE)
    g_string_append_printf (out, " < %s", wpl_slice_label (slices, slices->parent[id])->name);
  if (slices->cause[id] != WPL_NO_SLICE)
    g_string_append_printf (out, " <- %s", wpl_slice_label (slices, slices->cause[id])->name);
  wpl_test_append_args (trace, id, out);
  g_string_append_c (out, '\n');
}

static void
outline_track (WplTrace *trace, const WplTrack *track, GString *out)
{
  static const char *const process_kinds[] = { "host", "gpu", "auxiliary" };
  const WplProcess *process = &wpl_trace_get_processes (trace, NULL)[track->process];

  g_string_append_printf (out, "%s %s:%s / %s:%s", process_kinds[process->kind], process->pid,
                          process->name, track->tid, track->name);
  for (guint i = 0; i < track->n_samples; i++)
    g_string_append_printf (out, " %g",
                            wpl_trace_get_samples (trace, NULL)[track->first_sample + i].value);
  g_string_append_c (out, '\n');
  for (guint i = 0; i < track->n_slices; i++)
    outline_slice (trace, track->first_slice + i, out);
}

static char *
outline (WplTrace *trace)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  const WplWarning *warnings = wpl_trace_get_warnings (trace)->of;
  GString *out = g_string_new (NULL);
  guint n_tracks, n_flows, n_notes;
  const WplTrack *tracks = wpl_trace_get_tracks (trace, &n_tracks);
  const WplFlow *flows = wpl_trace_get_flows (trace, &n_flows);
  const WplEntry *notes = wpl_trace_get_notes (trace, &n_notes);

  for (guint i = 0; i < n_tracks; i++)
    outline_track (trace, &tracks[i], out);
  for (guint i = 0; i < n_flows; i++)
    g_string_append_printf (
        out, "flow %s: %s -> %s\n", wpl_strings_get (wpl_trace_get_strings (trace), flows[i].name),
        wpl_slice_label (slices, flows[i].from)->name, wpl_slice_label (slices, flows[i].to)->name);
  for (guint i = 0; i < n_notes; i++)
    g_string_append_printf (out, "note %s\n", notes[i].key);
  for (WplWarningCause cause = 0; cause < WPL_N_WARNINGS; cause++)
    if (warnings[cause].count != 0)
      g_string_append_printf (out, "warning %s\n", wpl_warning_cause_get_id (cause));
  return g_strdelimit (g_string_free (out, FALSE), "\"", '\'');
}

/* The file is overwritten, and then removed, before anything is asked of its trace. */
static void
test_dialect (gconstpointer data)
{
  const Case *expected = data;
  g_autofree char *fixture = g_build_filename (DIALECTS_DIR, expected->file, NULL);
  g_autofree char *copy = NULL;
  g_autofree char *text = NULL;
  g_autofree char *got = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (WplTrace) trace = NULL;
  int fd = g_file_open_tmp (NULL, &copy, NULL);
  gsize size = 0;

  g_assert_true (g_file_get_contents (fixture, &text, &size, NULL));
  g_assert_cmpint (write (fd, text, size), ==, size);
  trace = wpl_load (copy, NULL, NULL, &error);

  g_assert_cmpint (pwrite (fd, memset (text, '7', size), size, 0), ==, size);
  g_assert_no_errno (ftruncate (fd, 1));
  g_assert_no_errno (g_unlink (copy));
  g_close (fd, NULL);

  g_assert_no_error (error);
  got = outline (trace);
  g_test_message ("%s", got);
  wpl_test_assert_same_lines (got, expected->expected);
}

/* Parents that form a loop */
static void
test_endless_stack (void)
{
  static const char text[] = "{\"traceEvents\":[{\"ph\":\"P\",\"ts\":1,\"sf\":1}],"
                             "\"stackFrames\":{\"1\":{\"name\":\"f\",\"parent\":1}}}";
  g_autoptr (WplTrace) trace = wpl_test_read (text, strlen (text), &(WplJsonTuning){ 1 }, NULL);
  g_autofree char *got = outline (trace);

  g_assert_nonnull (strstr (got, "f\\nf\\n…' @sf=1"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/json/dialects/", cases[i].file, NULL);

      g_test_add_data_func (path, &cases[i], test_dialect);
    }
  g_test_add_func ("/json/endless-stack", test_endless_stack);
  return g_test_run ();
}
