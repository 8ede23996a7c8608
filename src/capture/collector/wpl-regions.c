/* What the Python runtime calls. */

#include "capture/collector/wpl-sink.h"

WPL_EXPORT int wpl_collector_start (void);
WPL_EXPORT uint64_t wpl_collector_enter_region (uint32_t region);
WPL_EXPORT void wpl_collector_leave_region (uint64_t id);
WPL_EXPORT void wpl_collector_refuse_region (uint32_t region, const char *reason);

int
wpl_collector_start (void)
{
  WplRecord record = WPL_HEAD (WplRecord, WPL_RECORD_PYTHON, 0);

  if (!wpl_sink_start ())
    return false;
  wpl_sink_write (&record, NULL, NULL);
  return true;
}

/* Regions are paired by id, not by a stack, since generators and tasks interleave on a thread. */
uint64_t
wpl_collector_enter_region (uint32_t region)
{
  WplRangeRecord record = { WPL_HEAD (WplRangeRecord, WPL_RECORD_REGION, region),
                            .id = wpl_sink_new_range_id (), .time = wpl_now () };

  wpl_sink_begin (&record.head, record.time, record.id, NULL, NULL);
  return record.id;
}

void
wpl_collector_leave_region (uint64_t id)
{
  wpl_sink_end_range (id);
}

void
wpl_collector_refuse_region (uint32_t region, const char *reason)
{
  WplRecord record = WPL_HEAD (WplRecord, WPL_RECORD_REGION_PROBLEM, region);

  wpl_sink_write (&record, reason, NULL);
}
