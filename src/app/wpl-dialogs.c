#include "config.h"

#include "app/wpl-dialogs.h"

#include <adwaita.h>
#include <glib/gi18n.h>

static void
on_chosen (GtkNativeDialog *dialog, int response, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GFile) file = response == GTK_RESPONSE_ACCEPT
                               ? gtk_file_chooser_get_file (GTK_FILE_CHOOSER (dialog))
                               : NULL;

  g_task_return_pointer (task, file != NULL ? g_file_get_path (file) : NULL, g_free);
  g_object_unref (dialog);
}

static void
add_filter (GtkFileChooser *chooser, const char *name, const char *const *patterns)
{
  g_autoptr (GtkFileFilter) filter = gtk_file_filter_new ();

  gtk_file_filter_set_name (filter, name);
  for (; *patterns != NULL; patterns++)
    gtk_file_filter_add_pattern (filter, *patterns);
  gtk_file_chooser_add_filter (chooser, filter);
}

void
wpl_dialog_choose_async (GtkWindow *parent,
                         WplChoice choice,
                         const char *folder,
                         GAsyncReadyCallback callback,
                         gpointer user_data)
{
  static const char *const titles[] = {
    [WPL_CHOOSE_WORKSPACE] = N_ ("Open Workspace"),
    [WPL_CHOOSE_TRACE] = N_ ("Open Trace"),
    [WPL_CHOOSE_RECORDING] = N_ ("Open Recording"),
  };
  GtkFileChooserNative *dialog = gtk_file_chooser_native_new (
      _ (titles[choice]), parent,
      choice == WPL_CHOOSE_TRACE ? GTK_FILE_CHOOSER_ACTION_OPEN
                                 : GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
      _ ("_Open"), NULL);
  g_autoptr (GFile) start = folder != NULL ? g_file_new_for_path (folder) : NULL;

  if (choice == WPL_CHOOSE_TRACE)
    {
      add_filter (GTK_FILE_CHOOSER (dialog), _ ("Traces"),
                  (const char *[]){ "*.json", "*.jsonl", "*.gz", "*.zst", "*.trace", NULL });
      add_filter (GTK_FILE_CHOOSER (dialog), _ ("All Files"), (const char *[]){ "*", NULL });
    }
  if (start != NULL && g_file_test (folder, G_FILE_TEST_IS_DIR))
    gtk_file_chooser_set_current_folder (GTK_FILE_CHOOSER (dialog), start, NULL);

  g_signal_connect (dialog, "response", G_CALLBACK (on_chosen),
                    g_task_new (parent, NULL, callback, user_data));
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (dialog), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (dialog));
}

char *
wpl_dialog_choose_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}

static void
on_answered (AdwMessageDialog *dialog, const char *response, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;

  g_signal_handlers_disconnect_by_data (dialog, task);
  g_task_return_int (task, g_str_equal (response, "keep")      ? WPL_ANSWER_KEEP
                           : g_str_equal (response, "destroy") ? WPL_ANSWER_DESTROY
                                                               : WPL_ANSWER_CANCEL);
}

void
wpl_dialog_ask_async (GtkWidget *parent,
                      const char *heading,
                      const char *body,
                      const char *destroy,
                      const char *keep,
                      GAsyncReadyCallback callback,
                      gpointer user_data)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (
      adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (parent)), heading, body));

  adw_message_dialog_add_responses (dialog, "close", _ ("_Cancel"), "destroy", destroy, NULL);
  adw_message_dialog_set_response_appearance (dialog, "destroy", ADW_RESPONSE_DESTRUCTIVE);
  if (keep != NULL)
    {
      adw_message_dialog_add_response (dialog, "keep", keep);
      adw_message_dialog_set_response_appearance (dialog, "keep", ADW_RESPONSE_SUGGESTED);
    }
  adw_message_dialog_set_default_response (dialog, keep != NULL ? "keep" : "close");
  g_signal_connect (dialog, "response", G_CALLBACK (on_answered),
                    g_task_new (parent, NULL, callback, user_data));
  gtk_window_present (GTK_WINDOW (dialog));
}

WplAnswer
wpl_dialog_ask_finish (GAsyncResult *result)
{
  return g_task_propagate_int (G_TASK (result), NULL);
}

void
wpl_dialog_show_about (GtkWindow *parent)
{
  adw_show_about_window (parent, "application-name", "Warpline", "application-icon", WPL_APP_ID,
                         "version", WPL_VERSION, "comments",
                         _ ("A profiler for PyTorch and CUDA programs"), "license-type",
                         GTK_LICENSE_APACHE_2_0, NULL);
}
