/* Pairs the two ends of regions and NVTX ranges, and crops them to the recording's window. */

#include "io/recording/wpl-recording-private.h"

typedef struct
{
  guint64 id; /* first, as the key of the table of halves */
  gint64 time;
  guint64 offset;
  guint32 tid;
  guint32 label;
  guint32 args;
  gboolean is_end;
  WplRecordedRegion *region;
} Half;

static Half
read_half (WplRecordedProcess *self, const WplRecordView *record)
{
  WplRecording *recording = self->recording;
  WplRecordType type = record->as.head.type;
  Half half = { .id = record->as.range.id,
                .time = record->as.timed.time,
                .offset = record->offset,
                .tid = record->tid };

  half.is_end = type == WPL_RECORD_POP || type == WPL_RECORD_END;
  if (type == WPL_RECORD_REGION)
    {
      recording->has_python = TRUE;
      half.region = &recording->regions[record->as.head.subject];
      half.label = half.region->label;
      half.args = half.region->args;
    }
  else if (!half.is_end)
    {
      half.label =
          wpl_recording_get_label (recording, wpl_builder_intern (recording->builder, record->text),
                                   "nvtx", WPL_KIND_ANNOTATION);
      if (*record->second_text != '\0')
        {
          wpl_recording_put_text (recording, "domain", WPL_ARG_STRING, record->second_text);
          half.args = wpl_recording_take_args (recording);
        }
    }
  return half;
}

/* @end is NULL for a range that never ended. */
static void
add_range (WplRecordedProcess *self, const Half *begin, const Half *end, WplSliceFlags flags)
{
  WplRecording *recording = self->recording;
  WplRange window = recording->manifest->window;
  gint64 end_time = end != NULL           ? end->time
                    : self->end_time != 0 ? MAX (self->end_time, begin->time)
                                          : WPL_TIME_MAX;
  WplSliceRow row = { .start = MAX (begin->time, window.start),
                      .label = begin->label,
                      .args = begin->args,
                      .flags = flags };

  if (!wpl_recording_covers (recording, begin->time, end_time) || window.start > window.end)
    return;

  row.duration =
      end_time == WPL_TIME_MAX ? WPL_DURATION_OPEN : MIN (end_time, window.end) - row.start;
  if (end == NULL || end_time > window.end)
    row.flags |= WPL_SLICE_UNFINISHED;
  if (begin->time < window.start)
    row.flags |= WPL_SLICE_CLIPPED;

  if (begin->region == NULL && end != NULL && end->tid != begin->tid)
    row.track = wpl_recording_get_track (recording, self->process, WPL_TRACK_ASYNC, 0, 0);
  else
    row.track = wpl_recorded_process_get_thread (self, begin->tid);
  if (begin->region != NULL)
    begin->region->is_recorded = TRUE;
  wpl_recording_add_slice (recording, row);
}

static void
report_stray_end (WplRecordedProcess *self, const Half *end)
{
  if (!self->header.is_forked && wpl_recording_covers (self->recording, end->time, end->time))
    wpl_warnings_add (wpl_builder_get_warnings (self->recording->builder),
                      WPL_WARNING_END_WITHOUT_BEGIN, 1, end->offset);
}

static void
push_or_pop (WplRecordedProcess *self, guint32 domain, const Half *half)
{
  guint64 key = (guint64) half->tid << 32 | domain;
  GArray *stack = g_hash_table_lookup (self->stacks, &key);

  if (stack == NULL)
    {
      stack = g_array_new (FALSE, FALSE, sizeof (Half));
      g_hash_table_insert (self->stacks, g_memdup2 (&key, sizeof key), stack);
    }

  if (!half->is_end)
    g_array_append_vals (stack, half, 1);
  else if (stack->len == 0)
    report_stray_end (self, half);
  else
    {
      add_range (self, &g_array_index (stack, Half, stack->len - 1), half, 0);
      g_array_set_size (stack, stack->len - 1);
    }
}

static void
match_by_id (WplRecordedProcess *self, const Half *half)
{
  const Half *other = g_hash_table_lookup (self->halves, &half->id);

  if (other == NULL)
    g_hash_table_add (self->halves, g_memdup2 (half, sizeof *half));
  else if (other->is_end != half->is_end)
    {
      add_range (self, half->is_end ? other : half, half->is_end ? half : other, 0);
      g_hash_table_remove (self->halves, &half->id);
    }
}

void
wpl_recorded_process_add_range (WplRecordedProcess *self, const WplRecordView *record)
{
  WplRecordType type = record->as.head.type;
  Half half;

  if (type == WPL_RECORD_REGION &&
      record->as.head.subject >= self->recording->manifest->regions->len)
    return;

  half = read_half (self, record);
  if (type == WPL_RECORD_MARK)
    add_range (self, &half, &half, WPL_SLICE_INSTANT);
  else if (type == WPL_RECORD_PUSH || type == WPL_RECORD_POP)
    push_or_pop (self, record->as.head.subject, &half);
  else
    match_by_id (self, &half);
}

static int
compare_offsets (gconstpointer a_half, gconstpointer b_half)
{
  guint64 a = ((const Half *) a_half)->offset;
  guint64 b = ((const Half *) b_half)->offset;

  return (a > b) - (a < b);
}

void
wpl_recorded_process_finish_ranges (WplRecordedProcess *self)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (Half));
  GHashTableIter iter;
  gpointer value;

  g_hash_table_iter_init (&iter, self->stacks);
  while (g_hash_table_iter_next (&iter, NULL, &value))
    g_array_append_vals (open, ((GArray *) value)->data, ((GArray *) value)->len);
  g_hash_table_iter_init (&iter, self->halves);
  while (g_hash_table_iter_next (&iter, NULL, &value))
    g_array_append_vals (open, value, 1);

  /* Cropping can give several the same times; then the one that began first is the outer. */
  g_array_sort (open, compare_offsets);
  for (guint i = 0; i < open->len; i++)
    if (g_array_index (open, Half, i).is_end)
      report_stray_end (self, &g_array_index (open, Half, i));
    else
      add_range (self, &g_array_index (open, Half, i), NULL, 0);
}
