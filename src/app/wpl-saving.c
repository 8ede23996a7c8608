#include "app/wpl-saving.h"

#include <glib/gi18n.h>

#include "app/wpl-dialogs.h"
#include "app/wpl-report.h"

#define RETRY_MILLISECONDS 20

/* A task's data is the documents still to be saved. Each step takes over its reference. */
static void save_next (GTask *task, gboolean overwrite);

static void
conclude (GTask *task, gboolean may_go_on)
{
  g_task_return_boolean (task, may_go_on);
  g_object_unref (task);
}

static void
on_overwrite_answered (GObject *parent, GAsyncResult *result, gpointer task)
{
  if (wpl_dialog_ask_finish (result) == WPL_ANSWER_DESTROY)
    save_next (task, TRUE);
  else
    conclude (task, FALSE);
}

static void
retry (gpointer task)
{
  save_next (task, FALSE);
}

static void
on_saved (GObject *document, GAsyncResult *result, gpointer task)
{
  GtkWidget *parent = g_task_get_source_object (task);
  g_autoptr (GError) error = NULL;

  if (wpl_document_save_finish (WPL_DOCUMENT (document), result, &error))
    {
      g_ptr_array_remove (g_task_get_task_data (task), document);
      save_next (task, FALSE);
    }
  else if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_PENDING))
    g_timeout_add_once (RETRY_MILLISECONDS, retry, task);
  else if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG))
    wpl_dialog_ask_async (parent, _ ("Overwrite the File?"), error->message, _ ("_Overwrite"), NULL,
                          on_overwrite_answered, task);
  else
    {
      wpl_report_error (parent, error);
      conclude (task, FALSE);
    }
}

static void
save_next (GTask *task, gboolean overwrite)
{
  const GPtrArray *pending = g_task_get_task_data (task);

  if (pending->len == 0)
    conclude (task, TRUE);
  else
    wpl_document_save_async (pending->pdata[0], overwrite, on_saved, task);
}

static void
on_closing_answered (GObject *parent, GAsyncResult *result, gpointer task)
{
  WplAnswer answer = wpl_dialog_ask_finish (result);

  if (answer == WPL_ANSWER_KEEP)
    save_next (task, FALSE);
  else
    conclude (task, answer == WPL_ANSWER_DESTROY);
}

static void
ask_before_closing (GTask *task)
{
  const GPtrArray *pending = g_task_get_task_data (task);
  g_autoptr (GString) names = g_string_new (NULL);
  g_autofree char *body = NULL;

  for (guint i = 0; i < pending->len; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "",
                            wpl_document_get_name (pending->pdata[i]));
  body = g_strdup_printf (_ ("There are unsaved changes in %s."), names->str);
  wpl_dialog_ask_async (g_task_get_source_object (task), _ ("Save Changes?"), body, _ ("_Discard"),
                        _ ("_Save"), on_closing_answered, task);
}

void
wpl_saving_run_async (GtkWidget *parent,
                      GPtrArray *documents,
                      WplSaveMode mode,
                      GAsyncReadyCallback callback,
                      gpointer user_data)
{
  GTask *task = g_task_new (parent, NULL, callback, user_data);
  GPtrArray *pending = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < documents->len; i++)
    if (wpl_document_is_modified (documents->pdata[i]))
      g_ptr_array_add (pending, g_object_ref (documents->pdata[i]));
  g_task_set_task_data (task, pending, (GDestroyNotify) g_ptr_array_unref);

  if (mode == WPL_SAVE_BEFORE_CLOSING && pending->len > 0)
    ask_before_closing (task);
  else
    save_next (task, FALSE);
}

gboolean
wpl_saving_run_finish (GAsyncResult *result)
{
  return g_task_propagate_boolean (G_TASK (result), NULL);
}
