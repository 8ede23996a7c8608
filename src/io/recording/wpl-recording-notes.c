/* Explains what a recording lacks. The sentences are made on reading, in the reader's language. */

#include "io/recording/wpl-recording-private.h"

#include <glib/gi18n.h>

static void add_note (WplRecording *self, const char *id, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

static void
add_note (WplRecording *self, const char *id, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  wpl_builder_add_note (self->builder, id, text);
}

/* A stub of the driver can start the collector too, and then CUPTI's failure is only a symptom. */
static gboolean
lacks_driver (WplRecording *self)
{
  return !self->manifest->has_gpu_driver && self->n_gpu_slices == 0 &&
         self->gpu_status != WPL_GPU_TRACING && self->gpu_status != WPL_GPU_BUSY;
}

static char *
explain_gpu_status (WplRecording *self)
{
  if (lacks_driver (self))
    return g_strdup (_ ("the machine has no NVIDIA GPU, or no driver for it."));

  switch (self->gpu_status)
    {
    case WPL_GPU_TRACING:
      return g_strdup (_ ("the program ran nothing on the GPU while it was recorded."));
    case WPL_GPU_NOT_BUILT:
      return g_strdup (
          _ ("Warpline was built without CUPTI’s headers. Run “warpline doctor” for the cure."));
    case WPL_GPU_NO_CUPTI:
      return g_strdup_printf (_ ("NVIDIA’s CUPTI library could not be loaded (%s). Install the "
                                 "CUDA toolkit, or set WARPLINE_CUPTI to the path of libcupti."),
                              self->gpu_detail);
    case WPL_GPU_BUSY:
      return g_strdup (_ ("another tool, such as Nsight, cuda-gdb or torch.profiler, was already "
                          "using CUPTI. Record without it."));
    case WPL_GPU_FAILED:
      return g_strdup_printf (
          _ ("CUPTI failed (%s). The NVIDIA driver may be older than the program’s CUDA."),
          self->gpu_detail);
    default:
      return g_strdup (_ ("the program never started CUDA."));
    }
}

static void
note_gpu (WplRecording *self)
{
  g_autofree char *reason = explain_gpu_status (self);

  if (self->n_gpu_slices == 0)
    add_note (self, "no_gpu", _ ("There are no GPU tracks: %s"), reason);
  else if (self->gpu_status > WPL_GPU_TRACING)
    add_note (self, "partial_gpu", _ ("Some GPU work is missing: %s"), reason);
}

static void
note_region (WplRecording *self, const WplManifestRegion *region, const WplRecordedRegion *recorded)
{
  g_autofree char *file = g_path_get_basename (region->file);
  g_autofree char *place =
      g_strdup_printf ("%s:%u-%u", file, region->first_line, region->last_line);

  if (region->is_lost)
    add_note (self, "region_lost",
              _ ("The region %s was not recorded: its lines are no longer in the file."), place);
  else if (recorded->problem != NULL)
    add_note (self, "region_refused", _ ("The region %s was not recorded: %s."), place,
              recorded->problem);
  else if (!recorded->is_recorded && self->has_python)
    add_note (self, "region_not_run", _ ("The region %s did not run while recording."), place);
}

static void
note_regions (WplRecording *self)
{
  gboolean has_planned = FALSE;

  for (guint i = 0; i < self->manifest->regions->len; i++)
    {
      const WplManifestRegion *region = self->manifest->regions->pdata[i];

      note_region (self, region, &self->regions[i]);
      has_planned |= !region->is_lost;
    }
  if (has_planned && !self->has_python)
    add_note (self, "no_python", "%s",
              _ ("No region was recorded, because no Python loaded Warpline’s runtime. That takes "
                 "Python 3.9 or later, without -E, -I or -S. If the command sets PYTHONPATH, it "
                 "must include the old value."));
}

void
wpl_recording_add_notes (WplRecording *self)
{
  const WplManifest *manifest = self->manifest;

  if (manifest->exit_status != 0 && !manifest->was_stopped)
    add_note (self, "command_failed", _ ("The command ended with status %d."),
              manifest->exit_status);
  if (self->stop_errno != 0)
    add_note (self, "collector_stopped", _ ("Recording stopped early, and the program ran on: %s."),
              g_strerror (self->stop_errno));

  if (manifest->end_time != 0 &&
      MIN (manifest->end_time, manifest->window.end) <= manifest->window.start)
    {
      add_note (self, "empty", "%s",
                _ ("Nothing was recorded: the command ended during the warmup."));
      return;
    }
  if (self->n_slices == 0 && manifest->regions->len == 0)
    add_note (self, "empty", "%s",
              _ ("Nothing was recorded: no regions are marked, and no NVTX range or CUDA call "
                 "was seen."));

  note_regions (self);
  note_gpu (self);
}
