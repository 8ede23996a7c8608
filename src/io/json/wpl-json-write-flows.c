/* The links between slices, as flow events. */

#include "io/json/wpl-json-writer-private.h"

/* For launches whose trace gave them no id: beyond any real one, and exact as a double. */
#define FIRST_MADE_UP_ID (G_GINT64_CONSTANT (1) << 52)

static guint
track_of (WplJsonWriter *self, WplSliceId slice)
{
  return wpl_trace_get_lane_of (self->trace, slice)->track;
}

/* Finds where a flow event, not before @anchor's time, binds to @slice and no other. */
static gboolean
find_anchor (WplJsonWriter *self, WplSliceId slice, gboolean is_finish, WplJsonAnchor *anchor)
{
  gint64 start = wpl_json_plan_get_times (self->plan, anchor->track, slice).start;
  gboolean can_precede = is_finish && start >= anchor->time;
  gboolean is_instant = (self->slices->flags[slice] & WPL_SLICE_INSTANT) != 0;

  if (!is_instant && wpl_json_plan_find_exposed (self->plan, anchor->track, slice, &anchor->time))
    return TRUE;
  if (can_precede && wpl_json_plan_starts_first (self->plan, anchor->track, slice))
    {
      *anchor = (WplJsonAnchor){ anchor->track, start, TRUE };
      return TRUE;
    }
  /* A flow passes through any other instant. */
  return is_instant && self->slices->parent[slice] == WPL_NO_SLICE &&
         wpl_json_plan_find_exposed (self->plan, anchor->track, slice, &anchor->time);
}

static void
put_point (WplJsonWriter *self,
           char phase,
           const char *category,
           const char *name,
           const WplArg *id,
           const WplJsonAnchor *anchor)
{
  WplJsonOutput *out = self->out;

  wpl_json_writer_begin_event (self, phase, category, name, anchor->track);
  wpl_json_put (out, ",\"ts\":");
  wpl_json_put_time (out, anchor->time);
  wpl_json_put (out, ",\"id\":");
  wpl_json_put_arg (out, id);
  wpl_json_put (out, phase == 'f' && !anchor->binds_to_next ? ",\"bp\":\"e\"}" : "}");
}

static gboolean
is_correlation_key (const char *key)
{
  return key[0] == 'c' && g_str_has_prefix (key, "correlation") &&
         (key[11] == '\0' || g_str_equal (key + 11, "Id") || g_str_equal (key + 11, "_id"));
}

/* Zero stands for none, however it is spelled. */
static gboolean
is_id (WplJsonWriter *self, const WplArg *arg)
{
  const char *text;

  if (arg->type != WPL_ARG_STRING)
    return arg->type == WPL_ARG_NUMBER || (arg->type == WPL_ARG_INTEGER && arg->integer != 0);
  text = wpl_json_output_get_text (self->out, arg->text);
  return text[strspn (text, "0xX")] != '\0';
}

static gboolean
find_correlation (WplJsonWriter *self, WplSliceId slice, WplArg *correlation)
{
  const guint8 *args = wpl_trace_get_args (self->trace, slice);
  WplArg arg;

  *correlation = (WplArg){ .type = WPL_ARG_INTEGER };
  while (wpl_args_next (&args, &arg))
    if (is_correlation_key (wpl_json_output_get_text (self->out, arg.key)))
      *correlation = arg;
  return is_id (self, correlation);
}

/* The launch of @slice if both get written, or WPL_NO_SLICE. */
static inline WplSliceId
find_launch (WplJsonWriter *self, WplSliceId slice)
{
  WplSliceId cause = self->slices->cause[slice];
  WplKind kind;

  if (cause == WPL_NO_SLICE || wpl_slice_kind (self->slices, cause) != WPL_KIND_API)
    return WPL_NO_SLICE;
  kind = wpl_slice_kind (self->slices, slice);
  return (wpl_kind_is_gpu_work (kind) || kind == WPL_KIND_SYNC) &&
                 wpl_json_plan_keeps (self->plan, slice) && wpl_json_plan_keeps (self->plan, cause)
             ? cause
             : WPL_NO_SLICE;
}

void
wpl_json_writer_find_launches (WplJsonWriter *self)
{
  for (WplSliceId id = 0; id < self->slices->count; id++)
    {
      WplSliceId launch = find_launch (self, id);
      WplArg correlation;

      if (launch == WPL_NO_SLICE)
        continue;
      self->launches_work[launch / 8] |= 1 << launch % 8;
      if (!find_correlation (self, launch, &correlation) &&
          find_correlation (self, id, &correlation))
        g_hash_table_insert (self->lent_ids, GUINT_TO_POINTER (launch), GUINT_TO_POINTER (id));
    }
}

static void
find_launch_id (WplJsonWriter *self, WplSliceId launch, WplArg *id)
{
  gpointer lender;

  if (g_hash_table_lookup_extended (self->lent_ids, GUINT_TO_POINTER (launch), NULL, &lender))
    find_correlation (self, GPOINTER_TO_UINT (lender), id);
  else if (!find_correlation (self, launch, id))
    *id = (WplArg){ .type = WPL_ARG_INTEGER, .integer = FIRST_MADE_UP_ID + launch };
}

void
wpl_json_writer_find_link (WplJsonWriter *self, guint track, WplSliceId slice, WplJsonLink *link)
{
  gboolean is_launch = (self->launches_work[slice / 8] >> slice % 8 & 1) != 0;
  WplSliceId launch = is_launch ? slice : find_launch (self, slice);
  gboolean has_flow = self->tracks[track].kind != WPL_TRACK_ASYNC;

  link->phase = '\0';
  link->needs_argument = FALSE;
  if (launch == WPL_NO_SLICE)
    return;

  link->anchor =
      (WplJsonAnchor){ track, wpl_json_plan_get_times (self->plan, track, slice).start, FALSE };
  if (find_correlation (self, slice, &link->id))
    /* An instant's flow would bind to the slice around it. */
    has_flow &= (self->slices->flags[slice] & WPL_SLICE_INSTANT) == 0;
  else
    {
      find_launch_id (self, launch, &link->id);
      has_flow = has_flow && find_anchor (self, slice, !is_launch, &link->anchor);
      link->needs_argument = !has_flow;
    }
  if (has_flow)
    link->phase = is_launch ? 's' : 'f';
}

/* As Kineto does it: right after a launch and after its work, with their correlation as the id. */
void
wpl_json_writer_put_link (WplJsonWriter *self, const WplJsonLink *link)
{
  if (link->phase != '\0')
    put_point (self, link->phase, "ac2g", "ac2g", &link->id, &link->anchor);
}

static gboolean
find_anchors (WplJsonWriter *self, const WplFlow *flow, WplJsonAnchor *from, WplJsonAnchor *to)
{
  *from = (WplJsonAnchor){ track_of (self, flow->from), G_MININT64, FALSE };
  *to = (WplJsonAnchor){ track_of (self, flow->to), G_MININT64, FALSE };
  if (self->tracks[from->track].kind == WPL_TRACK_ASYNC ||
      self->tracks[to->track].kind == WPL_TRACK_ASYNC ||
      !find_anchor (self, flow->from, FALSE, from))
    return FALSE;

  to->time = from->time;
  return find_anchor (self, flow->to, TRUE, to);
}

void
wpl_json_writer_put_flows (WplJsonWriter *self)
{
  guint count;
  const WplFlow *flows = wpl_trace_get_flows (self->trace, &count);
  WplArg id = { .type = WPL_ARG_INTEGER };

  for (guint i = 0; i < count && self->out->error == NULL; i++)
    {
      const char *category = wpl_json_output_get_text (self->out, flows[i].category);
      const char *name = wpl_json_output_get_text (self->out, flows[i].name);
      WplJsonAnchor from, to;

      if (!wpl_json_plan_keeps (self->plan, flows[i].from) ||
          !wpl_json_plan_keeps (self->plan, flows[i].to) ||
          !find_anchors (self, &flows[i], &from, &to))
        continue;
      id.integer++;
      put_point (self, 's', category, name, &id, &from);
      put_point (self, 'f', category, name, &id, &to);
    }
}
