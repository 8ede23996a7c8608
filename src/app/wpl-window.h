/* A window holds at most one workspace and one trace. */

#pragma once

#include <adwaita.h>

#define WPL_TYPE_WINDOW (wpl_window_get_type ())
G_DECLARE_FINAL_TYPE (WplWindow, wpl_window, WPL, WINDOW, AdwApplicationWindow)

WplWindow *wpl_window_new (GtkApplication *application);

/* A window that has another workspace leaves this one to a new window. Returns the one used. */
WplWindow *wpl_window_open_workspace (WplWindow *self, const char *path);

void wpl_window_open_trace (WplWindow *self, const char *path);
void wpl_window_open_example (WplWindow *self);
