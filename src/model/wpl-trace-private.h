#pragma once

#include "model/wpl-trace.h"
#include "model/wpl-zoom-index.h"

struct _WplTrace
{
  GObject parent_instance;

  const char *name;
  WplStrings *strings;
  WplSlices slices;
  WplZoomIndex zoom_index;
  WplRange extent;
  WplWarnings warnings;
  guint8 *args;

  GPtrArray *sites;
  GArray *processes;
  GArray *tracks;
  GArray *lanes;
  GArray *samples;
  GArray *flows;
  GArray *notes;
  GArray *metadata;
};
