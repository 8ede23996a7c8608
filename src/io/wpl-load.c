#include "io/wpl-load.h"

#include <glib/gi18n.h>

#include "io/json/wpl-json-orphans.h"
#include "io/json/wpl-json-reader.h"
#include "io/recording/wpl-manifest.h"
#include "io/recording/wpl-recording-format.h"
#include "io/recording/wpl-recording-reader.h"
#include "io/wpl-memory-limit.h"
#include "model/wpl-error.h"
#include "model/wpl-text.h"

#define EXCERPT_LENGTH 40

typedef struct
{
  char *path;
  WplProgress *progress;
} Request;

typedef struct
{
  WplBuilder *builder;
  WplProgress *progress;
  GCancellable *cancellable;
  WplMemoryLimit limit;
  gboolean is_progress_even; /* so that the memory still needed can be forecast from it */
} Load;

static char *
describe_content (const char *head, gsize size)
{
  static const struct
  {
    const char *magic;
    const char *description;
  } known[] = {
    { "SQLite format 3", N_ ("an SQLite database") },
    { "NVIDIA Tegra Profiler Report", N_ ("an Nsight Systems report") },
    { "PK\x03\x04", N_ ("a zip archive, which must be unpacked first") },
    { "\xFD"
      "7zXZ",
      N_ ("compressed with xz, which must be undone first") },
    { "BZh", N_ ("compressed with bzip2, which must be undone first") },
    { "version https://git-lfs", N_ ("a Git LFS pointer; “git lfs pull” fetches the real file") },
  };
  g_autofree char *excerpt = NULL;

  if (head + size == head + strspn (head, " \t\r\n"))
    return g_strdup (_ ("empty"));
  for (guint i = 0; i < G_N_ELEMENTS (known); i++)
    if (g_str_has_prefix (head, known[i].magic))
      return g_strdup (_ (known[i].description));
  if (size > 262 && g_str_has_prefix (head + 257, "ustar"))
    return g_strdup (_ ("a tar archive, which must be unpacked first"));
  if (strlen (head) < size)
    return g_strdup (_ ("binary data"));

  excerpt = wpl_text_printable (head, EXCERPT_LENGTH);
  return g_strdup_printf (_ ("text that starts with “%s”"), excerpt);
}

static void
refuse (WplSource *source, GError **error)
{
  gsize size;
  const char *head = wpl_source_get_head (source, &size);
  g_autofree char *description = describe_content (head, size);
  WplWarnings warnings = { 0 };

  wpl_source_collect_warnings (source, &warnings);
  if (size == 0 && !wpl_warnings_is_empty (&warnings))
    g_set_error_literal (error, WPL_ERROR, WPL_ERROR_DAMAGED,
                         _ ("The compressed data is damaged or cut short at its very start"));
  else
    /* Translators: %s is a description such as "empty" or "a zip archive". */
    g_set_error (error, WPL_ERROR, WPL_ERROR_NOT_A_TRACE,
                 _ ("It is not a trace that Warpline reads: the file is %s"), description);
}

static gboolean
read_file (Load *load, const char *path, GError **error)
{
  g_autoptr (WplSource) source = wpl_source_open (path, load->progress, load->cancellable, error);
  gsize size;
  const char *head = source != NULL ? wpl_source_get_head (source, &size) : NULL;

  if (source == NULL)
    return FALSE;

  /* A file chooser cannot pick a folder as well, so a recording also opens through its files. */
  if (wpl_manifest_is_recognized (head) || g_str_has_prefix (head, WPL_EVENTS_MAGIC))
    {
      g_autofree char *folder = g_path_get_dirname (path);

      return wpl_recording_read (folder, load->builder, load->progress, load->cancellable, error);
    }

  load->is_progress_even = TRUE;
  if (wpl_json_is_recognized (source))
    return wpl_json_read (source, load->builder, &(WplJsonTuning){ 0 }, load->cancellable, error);

  refuse (source, error);
  return FALSE;
}

static gboolean
read_folder (Load *load, const char *path, GError **error)
{
  g_autofree char *manifest = g_build_filename (path, WPL_RECORDING_MANIFEST, NULL);

  if (g_file_test (manifest, G_FILE_TEST_EXISTS))
    return wpl_recording_read (path, load->builder, load->progress, load->cancellable, error);

  g_set_error (error, WPL_ERROR, WPL_ERROR_NOT_A_TRACE,
               _ ("It is a folder, but not a recording: it has no %s"), WPL_RECORDING_MANIFEST);
  return FALSE;
}

gboolean
wpl_load_is_recording (const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WplManifest) manifest = wpl_manifest_load (path, &error);

  return manifest != NULL || g_error_matches (error, WPL_ERROR, WPL_ERROR_TOO_NEW);
}

gboolean
wpl_load_looks_like_trace (const char *path)
{
  static const char *const telling_keys[] = { "\"traceEvents\"", "\"deviceProperties\"", "\"ph\"" };
  g_autoptr (WplSource) source =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? wpl_source_open (path, NULL, NULL, NULL) : NULL;
  gsize size;
  const char *head = source != NULL ? wpl_source_get_head (source, &size) : "";

  for (guint i = 0; i < G_N_ELEMENTS (telling_keys); i++)
    if (strstr (head, telling_keys[i]) != NULL && wpl_json_is_recognized (source))
      return TRUE;
  return wpl_manifest_is_recognized (head) || g_str_has_prefix (head, WPL_EVENTS_MAGIC);
}

static gboolean
check_memory (gpointer data, GError **error)
{
  Load *load = data;

  return wpl_memory_limit_check (&load->limit, load->is_progress_even ? load->progress : NULL,
                                 error);
}

WplTrace *
wpl_load (const char *path, WplProgress *progress, GCancellable *cancellable, GError **error)
{
  g_autoptr (WplBuilder) builder = wpl_builder_new ();
  gboolean is_stdin = g_str_equal (path, "-");
  gboolean is_folder = !is_stdin && g_file_test (path, G_FILE_TEST_IS_DIR);
  g_autofree char *name =
      is_stdin ? g_strdup (_ ("standard input")) : g_filename_display_basename (path);
  g_autofree char *shown_path = wpl_text_printable (is_stdin ? name : path, 0);
  WplProgress own_progress = { 0 };
  Load load = { builder, progress != NULL ? progress : &own_progress, cancellable };
  WplTrace *trace = NULL;

  wpl_builder_set_name (builder, name);
  wpl_builder_set_guard (builder, check_memory, &load);
  if (wpl_memory_limit_init (&load.limit, error) &&
      (is_folder ? read_folder : read_file) (&load, path, error))
    trace = wpl_builder_finish (builder, cancellable, error);

  if (trace == NULL)
    g_prefix_error (error, _ ("Cannot open “%s”: "), shown_path);
  else
    wpl_json_link_orphans (trace);
  return trace;
}

static void
free_request (gpointer data)
{
  Request *request = data;

  g_free (request->path);
  g_free (request);
}

static void
load_in_thread (GTask *task, gpointer source_object, gpointer task_data, GCancellable *cancellable)
{
  const Request *request = task_data;
  GError *error = NULL;
  WplTrace *trace = wpl_load (request->path, request->progress, cancellable, &error);

  if (trace != NULL)
    g_task_return_pointer (task, trace, g_object_unref);
  else
    g_task_return_error (task, error);
}

void
wpl_load_async (const char *path,
                WplProgress *progress,
                GCancellable *cancellable,
                GAsyncReadyCallback callback,
                gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  Request request = { g_strdup (path), progress };

  g_task_set_source_tag (task, wpl_load_async);
  g_task_set_task_data (task, g_memdup2 (&request, sizeof request), free_request);
  g_task_run_in_thread (task, load_in_thread);
}

WplTrace *
wpl_load_finish (GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, NULL), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}
