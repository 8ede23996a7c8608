#pragma once

#include "app/wpl-editor.h"
#include "app/wpl-file-tree.h"
#include "app/wpl-recorder.h"
#include "app/wpl-region-list.h"
#include "app/wpl-trace-pane.h"
#include "app/wpl-window.h"
#include "widgets/wpl-banner.h"
#include "widgets/wpl-details.h"

struct _WplWindow
{
  AdwApplicationWindow parent_instance;

  AdwWindowTitle *heading;
  WplRecorder *recorder;
  WplBanner *banner;
  AdwToastOverlay *toasts;
  GtkStack *stack;
  GtkWidget *sidebar;
  WplFileTree *file_tree;
  WplRegionList *region_list;
  WplEditor *editor;
  WplTracePane *trace_pane;
  WplDetails *details;

  WplWorkspace *workspace; /* may be NULL */

  /* Unsaved changes are settled, and the window closes once the capture has stopped. */
  gboolean is_closing;
};

void wpl_window_init_actions (WplWindow *self);
void wpl_window_update_actions (WplWindow *self);
