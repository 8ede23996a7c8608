#include "io/recording/wpl-recording-reader.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "io/recording/wpl-recording-private.h"
#include "io/wpl-region-name.h"
#include "model/wpl-hash.h"

/* The key of the tables of labels, tracks and hosts, with room for the value. */
typedef struct
{
  guint64 high;
  guint64 low;
  guint value;
} Entry;

static guint
entry_hash (gconstpointer key)
{
  return wpl_hash_bytes (key, offsetof (Entry, value));
}

static gboolean
entry_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, offsetof (Entry, value)) == 0;
}

static GHashTable *
entry_table_new (void)
{
  return g_hash_table_new_full (entry_hash, entry_equal, g_free, NULL);
}

static Entry *
find_entry (GHashTable *table, guint64 high, guint64 low, gboolean *is_new)
{
  Entry key = { high, low, 0 };
  Entry *entry = g_hash_table_lookup (table, &key);

  *is_new = entry == NULL;
  if (*is_new)
    g_hash_table_add (table, entry = g_memdup2 (&key, sizeof key));
  return entry;
}

guint32
wpl_recording_get_label (WplRecording *self, const char *name, const char *category, WplKind kind)
{
  gboolean is_new;
  Entry *entry =
      find_entry (self->labels, GPOINTER_TO_SIZE (name), GPOINTER_TO_SIZE (category), &is_new);

  if (is_new)
    {
      WplLabel label = { .name = name,
                         .category = wpl_builder_intern (self->builder, category),
                         .kind = kind };
      g_autofree char *function = NULL;
      WplSite site = { 0 };

      /* ncprof's regions arrive as NVTX ranges. They are regions here as they are in JSON. */
      if (kind == WPL_KIND_ANNOTATION &&
          wpl_region_name_parse (name, &function, &site.first_line, &site.last_line))
        {
          site.function = function;
          label.site = wpl_builder_add_site (self->builder, &site);
          label.kind = WPL_KIND_REGION;
        }
      entry->value = wpl_builder_add_label (self->builder, &label);
    }
  return entry->value;
}

guint
wpl_recording_get_track (
    WplRecording *self, guint process, WplTrackKind kind, guint32 owner, guint32 tid)
{
  gboolean is_new;
  Entry *entry = find_entry (self->tracks, (guint64) process << 32 | kind,
                             (guint64) owner << 32 | tid, &is_new);

  if (is_new)
    {
      g_autofree char *text =
          kind == WPL_TRACK_ASYNC ? g_strdup ("NVTX") : g_strdup_printf ("%u", tid);

      entry->value = wpl_builder_add_track (self->builder, process, text, kind);
    }
  return entry->value;
}

guint
wpl_recorded_process_get_thread (WplRecordedProcess *self, guint32 tid)
{
  return wpl_recording_get_track (self->recording, self->process, WPL_TRACK_THREAD, 0, tid);
}

void
wpl_recording_put_integer (WplRecording *self, const char *key, gint64 value)
{
  wpl_args_append_integer (self->args, wpl_strings_add (self->strings, key), value);
}

void
wpl_recording_put_text (WplRecording *self, const char *key, WplArgType type, const char *text)
{
  wpl_args_append_text (self->args, wpl_strings_add (self->strings, key), type,
                        wpl_strings_add (self->strings, text));
}

guint32
wpl_recording_take_args (WplRecording *self)
{
  guint32 offset;

  wpl_args_finish (self->args);
  offset = wpl_builder_add_args (self->builder, self->args->data, self->args->len);
  g_byte_array_set_size (self->args, 0);
  return offset;
}

gboolean
wpl_recording_covers (WplRecording *self, gint64 start, gint64 end)
{
  return start >= 0 && start <= end && end <= WPL_TIME_MAX && start < self->manifest->window.end &&
         end >= self->manifest->window.start;
}

void
wpl_recording_add_slice (WplRecording *self, WplSliceRow row)
{
  row.start -= self->manifest->launch_time;
  wpl_builder_add_slice (self->builder, &row);
  self->n_slices++;
}

static void
name_thread (WplRecordedProcess *self, const WplRecordView *record)
{
  WplBuilder *builder = self->recording->builder;
  guint32 tid = record->as.head.subject;
  WplTrack *track = wpl_builder_get_track (builder, wpl_recorded_process_get_thread (self, tid));
  g_autofree char *name = NULL;

  /* A thread inherits the process's name unless it is given one. */
  if (record->as.head.type == WPL_RECORD_THREAD_NAME ||
      (*track->name == '\0' && !g_str_has_prefix (self->header.name, record->text)))
    name = g_strdup_printf ("%s (%u)", record->text, tid);
  if (name != NULL)
    track->name = wpl_builder_intern (builder, name);
}

/* Threads write in any order, so what other records refer to is read first. */
static void
read_definition (const WplRecordView *record, gpointer user_data)
{
  WplRecordedProcess *self = user_data;
  WplRecording *recording = self->recording;
  guint32 subject = record->as.head.subject;

  switch (record->as.head.type)
    {
    case WPL_RECORD_NAME:
      wpl_recorded_process_define_name (self, record);
      break;
    case WPL_RECORD_DEVICE:
      wpl_recorded_process_define_device (self, record);
      break;
    case WPL_RECORD_THREAD_NAME:
    case WPL_RECORD_THREAD_COMM:
      name_thread (self, record);
      break;
    case WPL_RECORD_REGION_PROBLEM:
      if (subject < recording->manifest->regions->len)
        recording->regions[subject].problem = wpl_builder_intern (recording->builder, record->text);
      break;
    case WPL_RECORD_GPU_STATUS:
      if (subject >= recording->gpu_status && subject <= WPL_GPU_FAILED)
        {
          recording->gpu_status = subject;
          recording->gpu_detail = wpl_builder_intern (recording->builder, record->text);
        }
      break;
    case WPL_RECORD_DROPPED:
      wpl_warnings_add (wpl_builder_get_warnings (recording->builder), WPL_WARNING_DROPPED_RECORDS,
                        subject, 0);
      break;
    case WPL_RECORD_PYTHON:
      recording->has_python = TRUE;
      break;
    default:
      break;
    }
}

static void
read_event (const WplRecordView *record, gpointer user_data)
{
  WplRecordType type = record->as.head.type;

  if (type >= WPL_RECORD_PUSH && type <= WPL_RECORD_END)
    wpl_recorded_process_add_range (user_data, record);
  else if (type == WPL_RECORD_API)
    wpl_recorded_process_add_api_call (user_data, record);
  else if (type == WPL_RECORD_KERNEL || type == WPL_RECORD_COPY || type == WPL_RECORD_MEMSET)
    wpl_recorded_process_add_gpu_work (user_data, record);
}

/* A process that calls exec() writes a second file, but stays one process. */
static guint
get_host_process (WplRecording *self, const WplEventsHeader *header)
{
  gboolean is_new;
  Entry *entry = find_entry (self->hosts, header->pid, header->start_ticks, &is_new);
  WplProcess *process;

  if (is_new)
    {
      g_autofree char *pid = g_strdup_printf ("%u", header->pid);

      entry->value = wpl_builder_add_process (self->builder, pid);
    }
  process = wpl_builder_get_process (self->builder, entry->value);
  process->name = wpl_builder_intern (self->builder, header->name);
  process->sort_index = (gint64) MIN (header->start_ticks, G_MAXINT64);
  return entry->value;
}

static void
name_main_thread (WplRecordedProcess *self)
{
  WplTrack *track = wpl_builder_get_track (
      self->recording->builder, wpl_recorded_process_get_thread (self, self->header.pid));

  track->sort_index = -1;
  if (*track->name == '\0')
    track->name = _ ("Main thread");
}

static gboolean
read_process (
    WplRecording *self, const char *path, guint number, GCancellable *cancellable, GError **error)
{
  WplWarnings *warnings = wpl_builder_get_warnings (self->builder);
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  g_autoptr (GHashTable) devices = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) stacks =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, (GDestroyNotify) g_array_unref);
  g_autoptr (GHashTable) halves = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  WplRecordedProcess process = { .recording = self,
                                 .number = number,
                                 .names = names,
                                 .devices = devices,
                                 .stacks = stacks,
                                 .halves = halves };
  WplWarnings repeated = { 0 };
  GStatBuf status;

  if (!wpl_events_file_read_header (path, &process.header))
    {
      /* The chunks can still be read; only the process's name and id are lost. */
      wpl_warnings_add (warnings, WPL_WARNING_DAMAGED_CHUNK, 1, 0);
      process.header = (WplEventsHeader){ .start_ticks = number };
    }
  if (g_stat (path, &status) == 0 && (guint64) status.st_size < process.header.file_size)
    wpl_warnings_add (warnings, WPL_WARNING_TRUNCATED, 1, status.st_size);
  if (process.header.stop_errno != 0)
    {
      wpl_warnings_add (warnings, WPL_WARNING_COLLECTOR_STOPPED, 1, 0);
      self->stop_errno = process.header.stop_errno;
    }
  process.process = get_host_process (self, &process.header);
  process.end_time =
      process.header.exit_time != 0 ? process.header.exit_time : self->manifest->end_time;

  if (!wpl_events_file_foreach (path, read_definition, &process, warnings, cancellable, error) ||
      !wpl_events_file_foreach (path, read_event, &process, &repeated, cancellable, error))
    return FALSE;

  wpl_recorded_process_finish_ranges (&process);
  name_main_thread (&process);
  return wpl_builder_check_limits (self->builder, error);
}

static void
add_regions (WplRecording *self)
{
  for (guint i = 0; i < self->manifest->regions->len; i++)
    {
      const WplManifestRegion *region = self->manifest->regions->pdata[i];
      g_autofree char *name =
          wpl_region_name_format (region->function, region->first_line, region->last_line);
      WplSite site = { region->file, region->function, region->id, region->first_line,
                       region->last_line };
      WplLabel label = {
        .name = wpl_builder_intern (self->builder, name),
        .category = wpl_builder_intern (self->builder, WPL_REGION_CATEGORY),
        .site = wpl_builder_add_site (self->builder, &site),
        .kind = WPL_KIND_REGION,
      };

      self->regions[i].label = wpl_builder_add_label (self->builder, &label);
      wpl_recording_put_text (self, WPL_REGION_ARG_FILE, WPL_ARG_STRING, region->file);
      wpl_recording_put_text (self, WPL_REGION_ARG_ID, WPL_ARG_STRING, region->id);
      self->regions[i].args = wpl_recording_take_args (self);
    }
}

static gboolean
read_processes (WplRecording *self,
                const char *folder,
                WplProgress *progress,
                GCancellable *cancellable,
                GError **error)
{
  g_auto (GStrv) paths = wpl_events_file_list (folder, error);
  guint count = paths != NULL ? g_strv_length (paths) : 0;
  WplEventsHeader header;

  for (guint i = 0; i < count; i++)
    self->n_gpu_processes +=
        wpl_events_file_read_header (paths[i], &header) && header.gpu_flushed != 0;

  for (guint i = 0; i < count; i++)
    {
      wpl_progress_set (progress, i, count);
      if (!read_process (self, paths[i], i, cancellable, error))
        return FALSE;
    }
  return paths != NULL;
}

gboolean
wpl_recording_read (const char *folder,
                    WplBuilder *builder,
                    WplProgress *progress,
                    GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (WplManifest) manifest = wpl_manifest_load (folder, error);
  g_autoptr (GHashTable) labels = entry_table_new ();
  g_autoptr (GHashTable) hosts = entry_table_new ();
  g_autoptr (GHashTable) tracks = entry_table_new ();
  g_autoptr (GHashTable) devices =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  g_autoptr (GByteArray) args = g_byte_array_new ();
  g_autofree WplRecordedRegion *regions = NULL;
  WplRecording self = {
    .builder = builder,
    .strings = wpl_builder_get_strings (builder),
    .manifest = manifest,
    .labels = labels,
    .hosts = hosts,
    .devices = devices,
    .tracks = tracks,
    .args = args,
  };

  if (manifest == NULL)
    return FALSE;

  regions = g_new0 (WplRecordedRegion, manifest->regions->len);
  self.regions = regions;
  add_regions (&self);
  if (!read_processes (&self, folder, progress, cancellable, error))
    return FALSE;

  if (manifest->end_time == 0)
    wpl_warnings_add (wpl_builder_get_warnings (builder), WPL_WARNING_INTERRUPTED, 1, 0);
  if (*manifest->name != '\0')
    wpl_builder_set_name (builder, manifest->name);
  wpl_recording_add_notes (&self);
  return TRUE;
}
