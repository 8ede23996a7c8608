/* The analyses. Each reads a trace and returns a table, and may run on any thread. */

#pragma once

#include "model/wpl-table.h"
#include "model/wpl-trace.h"

/* One row: the count and summed length of the slices, and the trace's length. */
WplTable *wpl_analyze_totals (WplTrace *trace);

/* A row for each GPU that did work: what it was busy with, and for how long. */
WplTable *wpl_analyze_devices (WplTrace *trace);

/* One row: the same for all GPUs as if they were one, so one busy GPU hides seven idle ones. */
WplTable *wpl_analyze_pooled_devices (WplTrace *trace);

/* A row for each kernel name, the costliest first. */
WplTable *wpl_analyze_kernels (WplTrace *trace);

/* A row for each region, annotation and NVTX range, with the GPU work that it caused. */
WplTable *wpl_analyze_regions (WplTrace *trace);
