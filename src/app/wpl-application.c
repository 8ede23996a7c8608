#include "config.h"

#include "app/wpl-application.h"

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <gtksourceview/gtksource.h>

#include "app/wpl-window.h"
#include "io/wpl-load.h"

struct _WplApplication
{
  AdwApplication parent_instance;

  gboolean wants_example;
};

G_DEFINE_FINAL_TYPE (WplApplication, wpl_application, ADW_TYPE_APPLICATION)

/* Closing each window lets it ask about unsaved changes and stop its capture. */
static void
quit (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (application));

  for (const GList *window = windows; window != NULL; window = window->next)
    gtk_window_close (window->data);
}

/* Once only, so that a second signal ends an app that is asking about unsaved changes. */
static gboolean
on_signal (gpointer application)
{
  for (const GList *window = gtk_application_get_windows (application); window != NULL;
       window = window->next)
    gtk_widget_activate_action (window->data, "win.stop", NULL);
  quit (NULL, NULL, application);
  return G_SOURCE_REMOVE;
}

static void
quit_on_signals (GApplication *application)
{
  static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
  struct sigaction previous;

  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (sigaction (numbers[i], NULL, &previous) == 0 && previous.sa_handler != SIG_IGN)
      g_unix_signal_add (numbers[i], on_signal, application);
}

static void
wpl_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = { { "quit", quit } };
  static const struct
  {
    const char *action;
    const char *keys[3];
  } shortcuts[] = {
    { "app.quit", { "<Control>q" } },
    { "win.open-trace", { "<Control>o" } },
    { "win.open-workspace", { "<Control><Shift>o" } },
    { "win.save", { "<Control>s" } },
    { "win.close-file", { "<Control>w" } },
    { "win.add-region", { "<Control><Alt>r" } },
    { "win.record", { "<Control>r", "F5" } },
    { "win.record-settings", { "<Control><Shift>r" } },
    { "win.stop", { "<Shift>F5" } },
  };

  G_APPLICATION_CLASS (wpl_application_parent_class)->startup (application);

  gtk_source_init ();
  quit_on_signals (application);
  gtk_window_set_default_icon_name (WPL_APP_ID);
  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions),
                                   application);
  for (guint i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    gtk_application_set_accels_for_action (GTK_APPLICATION (application), shortcuts[i].action,
                                           shortcuts[i].keys);
}

static WplWindow *
present_window (GApplication *application)
{
  WplWindow *window = wpl_window_new (GTK_APPLICATION (application));

  gtk_window_present (GTK_WINDOW (window));
  return window;
}

/* The first workspace and the first trace share a window; each further one gets its own. */
static void
wpl_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  WplWindow *window = present_window (application);
  gboolean has_trace = FALSE;

  if (WPL_APPLICATION (application)->wants_example)
    wpl_window_open_example (window);

  for (int i = 0; i < n_files; i++)
    {
      g_autofree char *path = g_file_peek_path (files[i]) != NULL ? g_file_get_path (files[i])
                                                                  : g_file_get_uri (files[i]);

      if (g_file_test (path, G_FILE_TEST_IS_DIR) && !wpl_load_is_recording (path))
        wpl_window_open_workspace (window, path);
      else
        {
          wpl_window_open_trace (has_trace ? present_window (application) : window, path);
          has_trace = TRUE;
        }
    }
}

static void
wpl_application_activate (GApplication *application)
{
  wpl_application_open (application, NULL, 0, "");
}

static void
wpl_application_class_init (WplApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  application_class->startup = wpl_application_startup;
  application_class->activate = wpl_application_activate;
  application_class->open = wpl_application_open;
}

static void
wpl_application_init (WplApplication *self)
{
  const GOptionEntry entries[] = {
    { "example", 0, 0, G_OPTION_ARG_NONE, &self->wants_example,
      N_ ("Open the app on the example workspace"), NULL },
    { NULL },
  };

  g_application_add_main_option_entries (G_APPLICATION (self), entries);
}

/* Each launch is a process of its own, so that Record runs commands in the environment, such as an
 * activated venv, that the user started it from. */
WplApplication *
wpl_application_new (void)
{
  return g_object_new (WPL_TYPE_APPLICATION, "application-id", WPL_APP_ID, "flags",
                       G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE, NULL);
}
