#include "analysis/wpl-attribution.h"

#include "model/wpl-sort.h"

#define NO_TRACK G_MAXUINT

/* One track's charges of one kind, by time, with running totals. */
typedef struct
{
  GArray *items; /* the host's time, and the GPU slice */
  gint64 *total_before;
} Ledger;

typedef struct
{
  Ledger ledgers[WPL_N_CHARGES];
  gboolean runs_backward;
  guint waiter; /* for a thread of autograd's, the one that called backward() */
} Account;

struct _WplAttribution
{
  WplTrace *trace;
  const WplSlices *slices;
  const WplTrack *tracks;
  guint n_tracks;
  Account *accounts;
};

static guint
find_main_thread (WplAttribution *self, guint process_index)
{
  const WplProcess *process = &wpl_trace_get_processes (self->trace, NULL)[process_index];

  for (guint i = process->first_track; i < process->first_track + process->n_tracks; i++)
    if (self->tracks[i].kind == WPL_TRACK_THREAD && self->tracks[i].tid == process->pid)
      return i;
  return NO_TRACK;
}

static void
study_track (WplAttribution *self, guint index)
{
  const WplTrack *track = &self->tracks[index];
  Account *account = &self->accounts[index];
  gboolean is_autograd = strstr (track->name, "pt_autograd") != NULL;
  guint waiter = NO_TRACK;

  for (WplSliceId id = track->first_slice;
       track->kind == WPL_TRACK_THREAD && id < track->first_slice + track->n_slices &&
       waiter == NO_TRACK;
       id++)
    {
      WplSliceId forward = self->slices->cause[id];

      if (forward == WPL_NO_SLICE && wpl_slice_kind (self->slices, id) != WPL_KIND_BACKWARD)
        continue;
      account->runs_backward = TRUE;
      is_autograd |= self->slices->parent[id] == WPL_NO_SLICE;
      if (forward != WPL_NO_SLICE)
        waiter = wpl_trace_get_lane_of (self->trace, forward)->track;
    }

  if (waiter == NO_TRACK && is_autograd)
    waiter = find_main_thread (self, track->process);
  account->waiter = waiter != index ? waiter : NO_TRACK;
}

static void
add_charge (WplAttribution *self, WplCharge charge, guint track, WplSliceId cause, WplSliceId work)
{
  Ledger *ledger = &self->accounts[track].ledgers[charge];
  WplSortItem item = { self->slices->start[cause], work };

  if (ledger->items == NULL)
    ledger->items = g_array_new (FALSE, FALSE, sizeof item);
  g_array_append_val (ledger->items, item);
}

static void
charge_work (WplAttribution *self, WplSliceId work)
{
  const WplSlices *slices = self->slices;
  WplSliceId launch = slices->cause[work];
  guint track = wpl_trace_get_lane_of (self->trace, launch)->track;
  const Account *account = &self->accounts[track];
  WplSliceId outer = launch;

  add_charge (self, WPL_CHARGE_LAUNCHED, track, launch, work);
  if (account->waiter != NO_TRACK)
    add_charge (self, WPL_CHARGE_LAUNCHED, account->waiter, launch, work);
  if (!account->runs_backward)
    return;

  while (outer != WPL_NO_SLICE && slices->cause[outer] == WPL_NO_SLICE)
    outer = slices->parent[outer];
  if (outer != WPL_NO_SLICE)
    add_charge (self, WPL_CHARGE_BACKWARD,
                wpl_trace_get_lane_of (self->trace, slices->cause[outer])->track,
                slices->cause[outer], work);
}

static void
close_ledger (Ledger *ledger, const WplSlices *slices)
{
  gint64 total = 0;

  if (ledger->items == NULL)
    return;
  wpl_sort ((WplSortItem *) (gpointer) ledger->items->data, ledger->items->len);
  ledger->total_before = g_new (gint64, ledger->items->len + 1);
  for (guint i = 0; i < ledger->items->len; i++)
    {
      ledger->total_before[i] = total;
      wpl_time_accumulate (&total,
                           slices->duration[g_array_index (ledger->items, WplSortItem, i).value]);
    }
  ledger->total_before[ledger->items->len] = total;
}

WplAttribution *
wpl_attribution_new (WplTrace *trace)
{
  WplAttribution *self = g_new0 (WplAttribution, 1);

  self->trace = g_object_ref (trace);
  self->slices = wpl_trace_get_slices (trace);
  self->tracks = wpl_trace_get_tracks (trace, &self->n_tracks);
  self->accounts = g_new0 (Account, self->n_tracks);

  for (guint i = 0; i < self->n_tracks; i++)
    study_track (self, i);
  for (WplSliceId id = 0; id < self->slices->count; id++)
    if (self->slices->cause[id] != WPL_NO_SLICE &&
        wpl_kind_is_gpu_work (wpl_slice_kind (self->slices, id)))
      charge_work (self, id);
  for (guint i = 0; i < self->n_tracks; i++)
    for (WplCharge charge = 0; charge < WPL_N_CHARGES; charge++)
      close_ledger (&self->accounts[i].ledgers[charge], self->slices);
  return self;
}

void
wpl_attribution_free (WplAttribution *self)
{
  for (guint i = 0; i < self->n_tracks; i++)
    for (WplCharge charge = 0; charge < WPL_N_CHARGES; charge++)
      {
        g_clear_pointer (&self->accounts[i].ledgers[charge].items, g_array_unref);
        g_free (self->accounts[i].ledgers[charge].total_before);
      }
  g_free (self->accounts);
  g_object_unref (self->trace);
  g_free (self);
}

static gint64
total_before (const Ledger *ledger, gint64 time)
{
  return ledger->total_before[wpl_sort_count_below (
      (const WplSortItem *) (gpointer) ledger->items->data, ledger->items->len, time)];
}

gint64
wpl_attribution_sum (WplAttribution *self, WplCharge charge, guint track, WplRange range)
{
  const Ledger *ledger = &self->accounts[track].ledgers[charge];

  if (ledger->items == NULL || range.start >= range.end)
    return 0;
  return total_before (ledger, range.end) - total_before (ledger, range.start);
}
