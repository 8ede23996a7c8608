/* CUPTI's records as slices, with the names and arguments that PyTorch's profiler gives them. */

#include "io/recording/wpl-recording-private.h"

#include <glib/gi18n.h>

#define COPY_KIND_PEER 10

/* From the C++ runtime. */
char *__cxa_demangle (const char *mangled, char *buffer, size_t *size, int *status);

/* CUPTI appends the version in which a call appeared: "cudaLaunchKernel_v7000". */
static char *
without_version (const char *name)
{
  const char *suffix = g_strrstr (name, "_v");
  gboolean has_version = suffix != NULL && strlen (suffix) >= 6 &&
                         suffix[2 + strspn (suffix + 2, G_CSET_DIGITS)] == '\0';

  return g_strndup (name, has_version ? (gsize) (suffix - name) : strlen (name));
}

void
wpl_recorded_process_define_name (WplRecordedProcess *self, const WplRecordView *record)
{
  g_autofree char *readable = NULL;

  if (g_str_has_prefix (record->text, "_Z"))
    readable = __cxa_demangle (record->text, NULL, NULL, NULL);
  else if (record->as.head.subject == WPL_RECORD_API)
    readable = without_version (record->text);

  g_hash_table_insert (self->names, g_memdup2 (&record->as.name.id, sizeof record->as.name.id),
                       (gpointer) wpl_builder_intern (self->recording->builder,
                                                      readable != NULL ? readable : record->text));
}

static const char *
find_name (WplRecordedProcess *self, guint64 id)
{
  const char *name = g_hash_table_lookup (self->names, &id);

  return name != NULL ? name : wpl_builder_intern (self->recording->builder, _ ("(name lost)"));
}

/* Each process numbers the GPUs that it can see in its own way; the UUID says which they are. */
static guint
get_device (WplRecordedProcess *self, guint32 number, GBytes *identity)
{
  WplRecording *recording = self->recording;
  gpointer process;

  if (!g_hash_table_lookup_extended (recording->devices, identity, NULL, &process))
    {
      g_autofree char *pid = g_strdup_printf ("%u", g_hash_table_size (recording->devices));

      process = GUINT_TO_POINTER (wpl_builder_add_process (recording->builder, pid));
      g_hash_table_insert (recording->devices, g_bytes_ref (identity), process);
    }
  g_hash_table_insert (self->devices, GUINT_TO_POINTER (number), process);
  return GPOINTER_TO_UINT (process);
}

void
wpl_recorded_process_define_device (WplRecordedProcess *self, const WplRecordView *record)
{
  g_autoptr (GBytes) uuid = g_bytes_new (record->as.device.uuid, sizeof record->as.device.uuid);
  guint process = get_device (self, record->as.head.subject, uuid);

  wpl_builder_get_process (self->recording->builder, process)->model =
      wpl_builder_intern (self->recording->builder, record->text);
}

static guint
get_stream (WplRecordedProcess *self, const WplGpuRecord *work)
{
  WplRecording *recording = self->recording;
  gpointer process;
  guint index;
  WplTrack *track;

  if (!g_hash_table_lookup_extended (self->devices, GUINT_TO_POINTER (work->head.subject), NULL,
                                     &process))
    {
      g_autoptr (GBytes) number = g_bytes_new (&work->head.subject, sizeof work->head.subject);

      process = GUINT_TO_POINTER (get_device (self, work->head.subject, number));
    }

  index = wpl_recording_get_track (recording, GPOINTER_TO_UINT (process), WPL_TRACK_STREAM,
                                   self->header.pid, work->stream);
  track = wpl_builder_get_track (recording->builder, index);
  if (*track->name == '\0' && recording->n_gpu_processes > 1)
    {
      g_autofree char *name =
          g_strdup_printf (_ ("Stream %u of process %u"), work->stream, self->header.pid);

      track->name = wpl_builder_intern (recording->builder, name);
    }
  return index;
}

static guint64
unique_correlation (WplRecordedProcess *self, guint32 correlation)
{
  return correlation != 0 ? (guint64) self->number << 32 | correlation : 0;
}

void
wpl_recorded_process_add_api_call (WplRecordedProcess *self, const WplRecordView *record)
{
  WplRecording *recording = self->recording;
  const WplApiRecord *call = &record->as.api;
  WplSliceRow row = { .start = call->start,
                      .correlation = unique_correlation (self, call->correlation) };

  if (!wpl_recording_covers (recording, call->start, call->end))
    return;

  wpl_recording_put_integer (recording, "correlation", (gint64) row.correlation);
  if (call->result != 0)
    wpl_recording_put_integer (recording, "error", call->result);

  row.duration = call->end - call->start;
  row.track = wpl_recorded_process_get_thread (self, call->head.subject);
  row.label =
      wpl_recording_get_label (recording, find_name (self, call->name),
                               call->is_driver ? "cuda_driver" : "cuda_runtime", WPL_KIND_API);
  row.args = wpl_recording_take_args (recording);
  wpl_recording_add_slice (recording, row);
}

static void
put_dimensions (WplRecording *recording, const char *key, const int32_t *size)
{
  char text[48];

  g_snprintf (text, sizeof text, "[%d, %d, %d]", size[0], size[1], size[2]);
  wpl_recording_put_text (recording, key, WPL_ARG_JSON, text);
}

static guint32
describe_kernel (WplRecordedProcess *self, const WplKernelRecord *kernel)
{
  WplRecording *recording = self->recording;
  const char *name = find_name (self, kernel->name);

  put_dimensions (recording, "grid", kernel->grid);
  put_dimensions (recording, "block", kernel->block);
  wpl_recording_put_integer (recording, "registers per thread", kernel->registers);
  wpl_recording_put_integer (recording, "shared memory",
                             (gint64) kernel->static_shared + kernel->dynamic_shared);
  if (kernel->local_per_thread != 0)
    wpl_recording_put_integer (recording, "local memory per thread", kernel->local_per_thread);
  return wpl_recording_get_label (recording, name, "kernel", wpl_kind_of_kernel (name));
}

static const char *
memory_name (guint kind)
{
  static const char *const names[] = { "Unknown", "Pageable", "Pinned",        "Device",
                                       "Array",   "Managed",  "Device Static", "Managed Static" };

  return names[kind < G_N_ELEMENTS (names) ? kind : 0];
}

static guint32
describe_memory (WplRecording *recording, const WplMemoryRecord *memory)
{
  static const char *const directions[] = { "Unknown", "HtoD", "DtoH", "HtoA", "AtoH", "AtoA",
                                            "AtoD",    "DtoA", "DtoD", "HtoH", "PtoP" };
  gint64 duration = memory->gpu.end - memory->gpu.start;
  char text[G_ASCII_DTOSTR_BUF_SIZE + 32];

  wpl_recording_put_integer (recording, "bytes", (gint64) MIN (memory->bytes, G_MAXINT64));
  if (duration > 0)
    wpl_args_append_number (
        recording->args, wpl_strings_add (recording->strings, "memory bandwidth (GB/s)"),
        g_ascii_formatd (text, sizeof text, "%.3f", (double) memory->bytes / (double) duration));

  if (memory->gpu.head.type == WPL_RECORD_MEMSET)
    {
      g_snprintf (text, sizeof text, "Memset (%s)", memory_name (memory->destination_kind));
      return wpl_recording_get_label (recording, wpl_builder_intern (recording->builder, text),
                                      "gpu_memset", WPL_KIND_MEMSET);
    }

  if (memory->copy_kind == COPY_KIND_PEER)
    wpl_recording_put_integer (recording, "toDevice", memory->destination_device);
  g_snprintf (text, sizeof text, "Memcpy %s (%s -> %s)",
              directions[memory->copy_kind < G_N_ELEMENTS (directions) ? memory->copy_kind : 0],
              memory_name (memory->source_kind), memory_name (memory->destination_kind));
  return wpl_recording_get_label (recording, wpl_builder_intern (recording->builder, text),
                                  "gpu_memcpy", WPL_KIND_COPY);
}

void
wpl_recorded_process_add_gpu_work (WplRecordedProcess *self, const WplRecordView *record)
{
  WplRecording *recording = self->recording;
  const WplGpuRecord *work = &record->as.gpu;
  WplSliceRow row = { .start = work->start,
                      .correlation = unique_correlation (self, work->correlation) };

  if (!wpl_recording_covers (recording, work->start, work->end))
    return;

  if (work->head.type == WPL_RECORD_KERNEL)
    row.label = describe_kernel (self, &record->as.kernel);
  else
    row.label = describe_memory (recording, &record->as.memory);

  wpl_recording_put_integer (recording, "device", work->head.subject);
  wpl_recording_put_integer (recording, "context", work->context);
  wpl_recording_put_integer (recording, "stream", work->stream);
  wpl_recording_put_integer (recording, "correlation", (gint64) row.correlation);
  if (work->graph != 0)
    {
      wpl_recording_put_integer (recording, "graph id", work->graph);
      wpl_recording_put_integer (recording, "graph node id", (gint64) work->graph_node);
    }

  row.duration = work->end - work->start;
  row.track = get_stream (self, work);
  row.args = wpl_recording_take_args (recording);
  wpl_recording_add_slice (recording, row);
  recording->n_gpu_slices++;
}
