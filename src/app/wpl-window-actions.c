#include "app/wpl-window-private.h"

#include "app/wpl-dialogs.h"
#include "app/wpl-saving.h"
#include "capture/wpl-recording-folder.h"
#include "io/wpl-load.h"

static void
on_chosen (GObject *window, GAsyncResult *result, gpointer choice)
{
  g_autofree char *path = wpl_dialog_choose_finish (result);

  if (path == NULL)
    return;
  if (GPOINTER_TO_INT (choice) == WPL_CHOOSE_WORKSPACE && !wpl_load_is_recording (path))
    wpl_window_open_workspace (WPL_WINDOW (window), path);
  else
    wpl_window_open_trace (WPL_WINDOW (window), path);
}

static void
choose (WplWindow *self, WplChoice choice, const char *folder)
{
  wpl_dialog_choose_async (GTK_WINDOW (self), choice, folder, on_chosen, GINT_TO_POINTER (choice));
}

static void
open_workspace (WplWindow *self)
{
  choose (self, WPL_CHOOSE_WORKSPACE, NULL);
}

static void
open_trace (WplWindow *self)
{
  choose (self, WPL_CHOOSE_TRACE,
          self->workspace != NULL ? wpl_workspace_get_path (self->workspace) : NULL);
}

static void
open_recording (WplWindow *self)
{
  g_autofree char *folder = wpl_recording_folder_dup_default_parent ();

  choose (self, WPL_CHOOSE_RECORDING, folder);
}

static void
save (WplWindow *self)
{
  wpl_page_save_async (wpl_editor_get_page (self->editor), FALSE, NULL, NULL);
}

static void
close_file (WplWindow *self)
{
  wpl_editor_close_page (self->editor);
}

static void
add_region (WplWindow *self)
{
  wpl_banner_hide (self->banner);
  wpl_page_add_region (wpl_editor_get_page (self->editor));
}

static void
remove_region (WplWindow *self)
{
  wpl_page_remove_region (wpl_editor_get_page (self->editor));
}

static const char *
get_script (WplWindow *self)
{
  WplPage *page = wpl_editor_get_page (self->editor);

  return page != NULL ? wpl_document_get_path (wpl_page_get_document (page)) : NULL;
}

static void
on_saved_for_recording (GObject *window, GAsyncResult *result, gpointer user_data)
{
  if (wpl_saving_run_finish (result) && !WPL_WINDOW (window)->is_closing)
    wpl_recorder_start (WPL_WINDOW (window)->recorder);
}

/* What is recorded should be what the editor shows. */
static void
record (WplWindow *self)
{
  g_autoptr (GPtrArray) documents = wpl_editor_list_documents (self->editor);

  if (!wpl_recorder_check_settings (self->recorder, get_script (self)))
    return;
  wpl_banner_hide (self->banner);
  wpl_saving_run_async (GTK_WIDGET (self), documents, WPL_SAVE_NOW, on_saved_for_recording, NULL);
}

static void
record_settings (WplWindow *self)
{
  wpl_recorder_show_settings (self->recorder, get_script (self));
}

static void
stop (WplWindow *self)
{
  wpl_recorder_stop (self->recorder);
}

static void
about (WplWindow *self)
{
  wpl_dialog_show_about (GTK_WINDOW (self));
}

typedef enum
{
  NEEDS_WORKSPACE = 1 << 0,
  NEEDS_FILE = 1 << 1,
  NEEDS_CAPTURE = 1 << 2,
  NEEDS_NO_CAPTURE = 1 << 3,
} Needs;

static const struct
{
  const char *name;
  void (*run) (WplWindow *self);
  Needs needs;
} actions[] = {
  { "open-workspace", open_workspace },
  { "open-trace", open_trace },
  { "open-recording", open_recording },
  { "open-example", wpl_window_open_example },
  { "save", save, NEEDS_FILE },
  { "close-file", close_file, NEEDS_FILE },
  { "add-region", add_region, NEEDS_FILE | NEEDS_WORKSPACE },
  { "remove-region", remove_region, NEEDS_FILE | NEEDS_WORKSPACE },
  { "record", record, NEEDS_WORKSPACE | NEEDS_NO_CAPTURE },
  { "record-settings", record_settings, NEEDS_WORKSPACE | NEEDS_NO_CAPTURE },
  { "stop", stop, NEEDS_CAPTURE },
  { "about", about },
};

void
wpl_window_init_actions (WplWindow *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      g_autoptr (GSimpleAction) action = g_simple_action_new (actions[i].name, NULL);

      g_signal_connect_swapped (action, "activate", G_CALLBACK (actions[i].run), self);
      g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (action));
    }
}

void
wpl_window_update_actions (WplWindow *self)
{
  Needs met = (self->workspace != NULL ? NEEDS_WORKSPACE : 0) |
              (wpl_editor_get_page (self->editor) != NULL ? NEEDS_FILE : 0) |
              (wpl_recorder_is_running (self->recorder) ? NEEDS_CAPTURE : NEEDS_NO_CAPTURE);

  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    g_simple_action_set_enabled (
        G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), actions[i].name)),
        (actions[i].needs & ~met) == 0);
}
