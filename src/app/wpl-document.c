#include "app/wpl-document.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "io/wpl-path.h"
#include "model/wpl-error.h"
#include "model/wpl-text.h"

/* GtkTextView lays out whole lines at once, so far beyond these it would freeze the window. */
#define MAX_FILE_SIZE (16 * 1024 * 1024)
#define MAX_LINE_LENGTH 50000

struct _WplDocument
{
  GObject parent_instance;

  char *path;
  char *name;
  GtkSourceFile *file;
  WplCodeBuffer *buffer;
  GFileMonitor *monitor;
  GStatBuf on_disk; /* as it was when last loaded or saved */
  gboolean is_busy;
};

G_DEFINE_FINAL_TYPE (WplDocument, wpl_document, G_TYPE_OBJECT)

static guint loaded_signal;
static guint saved_signal;

static void
wpl_document_finalize (GObject *object)
{
  WplDocument *self = WPL_DOCUMENT (object);

  g_free (self->path);
  g_free (self->name);
  g_clear_object (&self->monitor);
  g_clear_object (&self->file);
  g_clear_object (&self->buffer);

  G_OBJECT_CLASS (wpl_document_parent_class)->finalize (object);
}

static void
wpl_document_class_init (WplDocumentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = wpl_document_finalize;

  loaded_signal = g_signal_new ("loaded", WPL_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
  saved_signal = g_signal_new ("saved", WPL_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 0);
}

static void
wpl_document_init (WplDocument *self)
{
  self->file = gtk_source_file_new ();
  self->buffer = wpl_code_buffer_new ();
}

/* GtkSourceFile compares whole seconds, and so misses a formatter that runs on saving. */
static gboolean
has_changed_on_disk (WplDocument *self)
{
  GStatBuf now;

  return g_stat (self->path, &now) == 0 &&
         (now.st_ino != self->on_disk.st_ino || now.st_size != self->on_disk.st_size ||
          now.st_mtim.tv_sec != self->on_disk.st_mtim.tv_sec ||
          now.st_mtim.tv_nsec != self->on_disk.st_mtim.tv_nsec);
}

static const char *
find_obstacle (const char *text, gsize size)
{
  gboolean is_utf16 = g_str_has_prefix (text, "\xFF\xFE") || g_str_has_prefix (text, "\xFE\xFF");
  gsize line_length = 0;

  if (!is_utf16 && strlen (text) < size)
    return _ ("It is not a text file");
  for (gsize i = 0; i < size; i++)
    {
      line_length = text[i] == '\n' || text[i] == '\r' ? 0 : line_length + 1;
      if (line_length > MAX_LINE_LENGTH)
        return _ (
            "It has lines that are too long to edit. If it is a trace, use File → Open Trace");
    }
  return NULL;
}

static void
inspect_in_thread (GTask *task, gpointer document, gpointer data, GCancellable *cancellable)
{
  const char *path = WPL_DOCUMENT (document)->path;
  g_autoptr (GFile) file = g_file_new_for_path (path);
  GError *error = NULL;
  g_autoptr (GFileInfo) info =
      g_file_query_info (file, "standard::type,standard::size", 0, cancellable, &error);
  g_autofree char *text = NULL;
  const char *obstacle = NULL;
  gsize size;

  if (info != NULL && g_file_info_get_file_type (info) != G_FILE_TYPE_REGULAR)
    obstacle = _ ("It is not a regular file, nor a link to one");
  else if (info != NULL && g_file_info_get_size (info) > MAX_FILE_SIZE)
    obstacle = _ ("It is too large to edit. If it is a trace, use File → Open Trace");
  else if (info != NULL && g_file_load_contents (file, cancellable, &text, &size, NULL, &error))
    obstacle = find_obstacle (text, size);

  if (obstacle != NULL)
    g_task_return_new_error (task, WPL_ERROR, WPL_ERROR_LIMIT, "%s", obstacle);
  else if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

static void
choose_language (WplDocument *self)
{
  GtkSourceLanguageManager *languages = gtk_source_language_manager_get_default ();
  GtkSourceLanguage *language =
      gtk_source_language_manager_guess_language (languages, self->name, NULL);

  /* "python" is Python 2. */
  if (language != NULL && g_str_equal (gtk_source_language_get_id (language), "python"))
    language = gtk_source_language_manager_get_language (languages, "python3");
  gtk_source_buffer_set_language (GTK_SOURCE_BUFFER (self->buffer), language);
}

static void
end_load (GTask *task, GError *error)
{
  WplDocument *self = g_task_get_source_object (task);
  GtkTextIter cursor;

  self->is_busy = FALSE;
  if (error != NULL)
    {
      g_prefix_error (&error, _ ("Cannot open “%s”: "), self->name);
      g_task_return_error (task, error);
      return;
    }

  gtk_text_buffer_get_iter_at_line (GTK_TEXT_BUFFER (self->buffer), &cursor,
                                    GPOINTER_TO_INT (g_task_get_task_data (task)));
  gtk_text_buffer_place_cursor (GTK_TEXT_BUFFER (self->buffer), &cursor);
  g_signal_emit (self, loaded_signal, 0);
  g_task_return_pointer (task, g_object_ref (self), g_object_unref);
}

static void
on_loaded (GObject *loader, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;

  gtk_source_file_loader_load_finish (GTK_SOURCE_FILE_LOADER (loader), result, &error);
  end_load (task, error);
}

static void
on_inspected (GObject *document, GAsyncResult *result, gpointer user_data)
{
  WplDocument *self = WPL_DOCUMENT (document);
  g_autoptr (GTask) task = user_data;
  g_autoptr (GtkSourceFileLoader) loader = NULL;
  GError *error = NULL;

  /* The user may have begun to type meanwhile. */
  if (!g_task_propagate_boolean (G_TASK (result), &error) || wpl_document_is_modified (self))
    {
      end_load (task,
                error != NULL ? error : g_error_new_literal (G_IO_ERROR, G_IO_ERROR_CANCELLED, ""));
      return;
    }
  g_stat (self->path, &self->on_disk);
  loader = gtk_source_file_loader_new (GTK_SOURCE_BUFFER (self->buffer), self->file);
  gtk_source_file_loader_load_async (loader, G_PRIORITY_DEFAULT, g_task_get_cancellable (task),
                                     NULL, NULL, NULL, on_loaded, g_object_ref (task));
}

static void
load (WplDocument *self,
      GCancellable *cancellable,
      GAsyncReadyCallback callback,
      gpointer user_data)
{
  GTask *task = g_task_new (self, cancellable, callback, user_data);
  g_autoptr (GTask) inspection = g_task_new (self, cancellable, on_inspected, task);
  guint first, last;

  wpl_code_buffer_get_selected_lines (self->buffer, &first, &last);
  g_task_set_task_data (task, GINT_TO_POINTER (first - 1), NULL);
  self->is_busy = TRUE;
  g_task_run_in_thread (inspection, inspect_in_thread);
}

/* If loading fails the old text stays, and saving it asks first. */
static void
on_file_changed (WplDocument *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT && !self->is_busy &&
      !wpl_document_is_modified (self) && has_changed_on_disk (self))
    load (self, NULL, NULL, NULL);
}

void
wpl_document_open_async (const char *path,
                         GCancellable *cancellable,
                         GAsyncReadyCallback callback,
                         gpointer user_data)
{
  g_autoptr (WplDocument) self = g_object_new (WPL_TYPE_DOCUMENT, NULL);
  g_autofree char *name = g_path_get_basename (path);
  g_autoptr (GFile) location = NULL;

  self->path = wpl_path_resolve (path, NULL);
  self->name = wpl_text_printable (name, 0);
  location = g_file_new_for_path (self->path);
  gtk_source_file_set_location (self->file, location);
  choose_language (self);

  self->monitor = g_file_monitor_file (location, G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->monitor != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (on_file_changed), self,
                             G_CONNECT_SWAPPED);
  load (self, cancellable, callback, user_data);
}

WplDocument *
wpl_document_open_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

static void
on_saved (GObject *saver, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  WplDocument *self = g_task_get_source_object (task);
  GError *error = NULL;

  self->is_busy = FALSE;
  if (!gtk_source_file_saver_save_finish (GTK_SOURCE_FILE_SAVER (saver), result, &error))
    {
      g_prefix_error (&error, _ ("Cannot save “%s”: "), self->name);
      g_task_return_error (task, error);
      return;
    }
  g_stat (self->path, &self->on_disk);
  g_signal_emit (self, saved_signal, 0);
  g_task_return_boolean (task, TRUE);
}

void
wpl_document_save_async (WplDocument *self,
                         gboolean overwrite,
                         GAsyncReadyCallback callback,
                         gpointer user_data)
{
  g_autoptr (GtkSourceFileSaver) saver = NULL;

  if (self->is_busy)
    {
      g_task_report_new_error (self, callback, user_data, wpl_document_save_async, G_IO_ERROR,
                               G_IO_ERROR_PENDING, _ ("“%s” is still being read or saved"),
                               self->name);
      return;
    }

  if (!overwrite && has_changed_on_disk (self))
    {
      g_task_report_new_error (self, callback, user_data, wpl_document_save_async, G_IO_ERROR,
                               G_IO_ERROR_WRONG_ETAG,
                               _ ("Another program has changed “%s” since it was opened. Saving "
                                  "replaces those changes with yours."),
                               self->name);
      return;
    }

  self->is_busy = TRUE;
  saver = gtk_source_file_saver_new (GTK_SOURCE_BUFFER (self->buffer), self->file);
  gtk_source_file_saver_set_flags (saver, GTK_SOURCE_FILE_SAVER_FLAGS_IGNORE_MODIFICATION_TIME);
  gtk_source_file_saver_save_async (saver, G_PRIORITY_DEFAULT, NULL, NULL, NULL, NULL, on_saved,
                                    g_task_new (self, NULL, callback, user_data));
}

gboolean
wpl_document_save_finish (WplDocument *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}

const char *
wpl_document_get_path (WplDocument *self)
{
  return self->path;
}

const char *
wpl_document_get_name (WplDocument *self)
{
  return self->name;
}

WplCodeBuffer *
wpl_document_get_buffer (WplDocument *self)
{
  return self->buffer;
}

gboolean
wpl_document_is_modified (WplDocument *self)
{
  return gtk_text_buffer_get_modified (GTK_TEXT_BUFFER (self->buffer));
}
