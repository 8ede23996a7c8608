#include "io/json/wpl-json-tracks.h"

#include "io/wpl-json-tree.h"
#include "model/wpl-hash.h"

#define MAX_DEVICE_LIST_SIZE (1024 * 1024)

typedef struct
{
  WplJsonOwner pid;
  guint index;
  const char *labels;
  const char *model;
} Process;

typedef struct
{
  WplJsonOwner pid;
  gint64 identity;
  WplTrackKind kind;
  guint index;
} Track;

struct _WplJsonTracks
{
  WplBuilder *builder;
  WplStrings *strings;
  GHashTable *processes;
  GHashTable *tracks; /* other than threads */
  WplJsonThreads threads;
  GHashTable *threads_by_tid; /* made on demand */
};

static guint
track_hash (gconstpointer key)
{
  const Track *track = key;

  return wpl_hash_pair (track->pid, track->identity) + track->kind;
}

static gboolean
track_equal (gconstpointer a_key, gconstpointer b_key)
{
  const Track *a = a_key;
  const Track *b = b_key;

  return a->pid == b->pid && a->identity == b->identity && a->kind == b->kind;
}

WplJsonTracks *
wpl_json_tracks_new (WplBuilder *builder)
{
  WplJsonTracks *self = g_new0 (WplJsonTracks, 1);

  self->builder = builder;
  self->strings = wpl_builder_get_strings (builder);
  self->processes = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, g_free);
  self->tracks = g_hash_table_new_full (track_hash, track_equal, g_free, NULL);
  wpl_json_threads_init (&self->threads);
  return self;
}

void
wpl_json_tracks_free (WplJsonTracks *self)
{
  g_hash_table_unref (self->processes);
  g_hash_table_unref (self->tracks);
  g_clear_pointer (&self->threads_by_tid, g_hash_table_unref);
  wpl_json_threads_clear (&self->threads);
  g_free (self);
}

static char *
owner_to_text (WplJsonTracks *self, WplJsonOwner owner)
{
  if (owner % 2 != 0)
    return g_strdup (wpl_strings_get (self->strings, owner / 2));
  return g_strdup_printf ("%" G_GINT64_FORMAT, owner / 2);
}

static Process *
get_process (WplJsonTracks *self, WplJsonOwner pid)
{
  Process *process = g_hash_table_lookup (self->processes, &pid);

  if (process == NULL)
    {
      g_autofree char *text = owner_to_text (self, pid);

      process = g_new0 (Process, 1);
      process->pid = pid;
      process->index = wpl_builder_add_process (self->builder, text);
      g_hash_table_insert (self->processes, &process->pid, process);
    }
  return process;
}

static const Track *
add_track (WplJsonTracks *self, const Track *key, const char *tid)
{
  Track *track = g_memdup2 (key, sizeof *key);

  track->index =
      wpl_builder_add_track (self->builder, get_process (self, key->pid)->index, tid, key->kind);
  g_hash_table_add (self->tracks, track);
  return track;
}

static G_GNUC_NO_INLINE guint
add_thread (WplJsonTracks *self, WplJsonOwner pid, WplJsonOwner tid)
{
  g_autofree char *text = owner_to_text (self, tid);
  guint track =
      wpl_builder_add_track (self->builder, get_process (self, pid)->index, text, WPL_TRACK_THREAD);

  wpl_json_threads_add (&self->threads, pid, tid, track);
  return track;
}

guint
wpl_json_tracks_get_thread (WplJsonTracks *self, WplJsonOwner pid, WplJsonOwner tid)
{
  guint track_plus_one = wpl_json_threads_find (&self->threads, pid, tid)->track_plus_one;

  return G_LIKELY (track_plus_one != 0) ? track_plus_one - 1 : add_thread (self, pid, tid);
}

const WplJsonThreads *
wpl_json_tracks_get_threads (WplJsonTracks *self)
{
  return &self->threads;
}

guint
wpl_json_tracks_get_async (WplJsonTracks *self, WplJsonOwner pid, WplStringId name)
{
  Track key = { pid, name, WPL_TRACK_ASYNC, 0 };
  const Track *track = g_hash_table_lookup (self->tracks, &key);

  return (track != NULL ? track : add_track (self, &key, wpl_strings_get (self->strings, name)))
      ->index;
}

guint
wpl_json_tracks_get_counter (WplJsonTracks *self, const WplJsonEvent *event, WplStringId series)
{
  gboolean has_id = (event->flags & WPL_JSON_HAS_ID) != 0;
  Track key = { event->pid,
                (gint64) (wpl_hash_pair (event->name, series) + (has_id ? event->id + 1 : 0)),
                WPL_TRACK_COUNTER, 0 };
  const Track *track = g_hash_table_lookup (self->tracks, &key);

  if (track == NULL)
    {
      const char *name = wpl_strings_get (self->strings, event->name);
      g_autofree char *with_id =
          has_id ? g_strdup_printf ("%s[%" G_GUINT64_FORMAT "]", name, event->id) : NULL;

      track = add_track (self, &key, has_id ? with_id : name);
      wpl_builder_get_track (self->builder, track->index)->name =
          wpl_strings_get (self->strings, series);
    }
  return track->index;
}

guint
wpl_json_tracks_get_global (WplJsonTracks *self)
{
  return wpl_json_tracks_get_async (self, 2 * WPL_EMPTY_STRING + 1, WPL_EMPTY_STRING);
}

/* Where several processes have the tid, the first in the file wins. */
static GHashTable *
index_pids_by_tid (const WplJsonThreads *threads)
{
  GHashTable *by_tid = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, g_free);

  for (const WplJsonThread *slot = threads->slots; slot <= threads->slots + threads->mask; slot++)
    {
      const WplJsonThread *rival = g_hash_table_lookup (by_tid, &slot->tid);

      if (slot->track_plus_one != 0 &&
          (rival == NULL || slot->track_plus_one < rival->track_plus_one))
        {
          WplJsonThread *copy = g_memdup2 (slot, sizeof *slot);

          g_hash_table_replace (by_tid, &copy->tid, copy);
        }
    }
  return by_tid;
}

WplJsonOwner
wpl_json_tracks_find_pid (WplJsonTracks *self, WplJsonOwner tid)
{
  const WplJsonThread *found;

  if (self->threads_by_tid == NULL)
    self->threads_by_tid = index_pids_by_tid (&self->threads);
  found = g_hash_table_lookup (self->threads_by_tid, &tid);
  return found != NULL ? found->pid : 0;
}

static const char *
find_text (WplJsonTracks *self, const guint8 *args, const char *key)
{
  g_autofree char *text = NULL;
  WplArg arg;

  if (wpl_args_find (args, wpl_strings_add (self->strings, key), &arg))
    text = wpl_arg_to_text (&arg, self->strings);
  return wpl_builder_intern (self->builder, text != NULL ? text : "");
}

static gint64
find_sort_index (WplJsonTracks *self, const guint8 *args)
{
  return g_ascii_strtoll (find_text (self, args, "sort_index"), NULL, 10);
}

void
wpl_json_tracks_describe (WplJsonTracks *self, const WplJsonEvent *event, const guint8 *args)
{
  const char *what = wpl_strings_get (self->strings, event->name);
  Process *process = get_process (self, event->pid);

  if (g_str_has_prefix (what, "thread_"))
    {
      WplTrack *track = wpl_builder_get_track (
          self->builder, wpl_json_tracks_get_thread (self, event->pid, event->tid));

      if (g_str_equal (what, "thread_name"))
        track->name = find_text (self, args, "name");
      else if (g_str_equal (what, "thread_sort_index"))
        track->sort_index = find_sort_index (self, args);
    }
  else if (g_str_equal (what, "process_name"))
    wpl_builder_get_process (self->builder, process->index)->name = find_text (self, args, "name");
  else if (g_str_equal (what, "process_sort_index"))
    wpl_builder_get_process (self->builder, process->index)->sort_index =
        find_sort_index (self, args);
  else if (g_str_equal (what, "process_labels"))
    process->labels = find_text (self, args, "labels");
}

void
wpl_json_tracks_describe_devices (WplJsonTracks *self, const char *json)
{
  g_autoptr (JsonNode) root =
      strlen (json) <= MAX_DEVICE_LIST_SIZE ? json_from_string (json, NULL) : NULL;
  JsonArray *devices =
      root != NULL && JSON_NODE_HOLDS_ARRAY (root) ? json_node_get_array (root) : NULL;

  for (guint i = 0; devices != NULL && i < json_array_get_length (devices); i++)
    {
      JsonObject *device = wpl_json_tree_object_at (devices, i);
      gint64 id = wpl_json_tree_get_integer (device, "id", -1);

      if (id >= 0 && id <= G_MAXINT)
        get_process (self, 2 * id)->model =
            wpl_builder_intern (self->builder, wpl_json_tree_get_string (device, "name"));
    }
}

static void
apply_labels (WplJsonTracks *self, WplProcess *process, const char *labels)
{
  /* Kineto names each GPU after the host's process, and says what it is only in a label. */
  if (g_str_has_prefix (labels, "GPU ") || g_str_has_prefix (labels, "XPU "))
    {
      process->name = labels;
      process->kind = WPL_PROCESS_GPU;
    }
  else if (*process->name == '\0' && !g_str_equal (labels, "CPU"))
    process->name = labels;
  else if (*labels != '\0' && !g_str_equal (labels, "CPU"))
    {
      g_autofree char *name = g_strdup_printf ("%s (%s)", process->name, labels);

      process->name = wpl_builder_intern (self->builder, name);
    }
}

/* As JAX, rocprof and PyTorch before Kineto name one. */
static gboolean
is_named_as_gpu (const WplProcess *process)
{
  return (g_str_has_prefix (process->name, "/device:") &&
          !g_str_has_prefix (process->name, "/device:CPU")) ||
         (g_str_has_prefix (process->name, "GPU") && g_ascii_isdigit (process->name[3])) ||
         g_str_equal (process->pid, "CUDA functions");
}

void
wpl_json_tracks_finish (WplJsonTracks *self)
{
  static const char *const kineto_own_pids[] = { "Spans", "Traces", "", NULL };
  GHashTableIter iter;
  Process *described;

  g_hash_table_iter_init (&iter, self->processes);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &described))
    {
      WplProcess *process = wpl_builder_get_process (self->builder, described->index);

      if (is_named_as_gpu (process))
        process->kind = WPL_PROCESS_GPU;
      else if (g_strv_contains (kineto_own_pids, process->pid))
        process->kind = WPL_PROCESS_AUXILIARY;

      if (described->labels != NULL)
        apply_labels (self, process, described->labels);
      if (described->model != NULL)
        process->model = described->model;
    }
}
