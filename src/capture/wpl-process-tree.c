#include "capture/wpl-process-tree.h"

#include <signal.h>

#include "capture/wpl-proc-stat.h"
#include "io/recording/wpl-events-file.h"

/* The start time keeps a reused pid from being mistaken for a member. */
typedef struct
{
  GPid pid;
  GPid parent;
  guint64 start_ticks;
} Process;

struct _WplProcessTree
{
  char *recording;
  GArray *members;
};

static gboolean
look_up (GPid pid, Process *process)
{
  g_autofree char *entry = g_strdup_printf ("%d", pid);
  WplProcStat status;

  if (!wpl_proc_stat_read (entry, &status) || status.state == 'Z')
    return FALSE;
  *process = (Process){ pid, status.parent, status.start_ticks };
  return TRUE;
}

static gboolean
is_running (GPid pid, guint64 start_ticks)
{
  Process now;

  return look_up (pid, &now) && now.start_ticks == start_ticks;
}

WplProcessTree *
wpl_process_tree_new (GPid root, const char *recording)
{
  WplProcessTree *self = g_new0 (WplProcessTree, 1);
  Process process;

  self->recording = g_strdup (recording);
  self->members = g_array_new (FALSE, FALSE, sizeof (Process));
  if (look_up (root, &process))
    g_array_append_val (self->members, process);
  return self;
}

void
wpl_process_tree_free (WplProcessTree *self)
{
  g_free (self->recording);
  g_array_unref (self->members);
  g_free (self);
}

static gboolean
is_member (WplProcessTree *self, GPid pid)
{
  for (guint i = 0; i < self->members->len; i++)
    if (g_array_index (self->members, Process, i).pid == pid)
      return TRUE;
  return FALSE;
}

static gboolean
has_recording_in_environment (WplProcessTree *self, GPid pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/environ", pid);
  g_autofree char *wanted = g_strconcat (WPL_RECORDING_ENV "=", self->recording, NULL);
  g_autofree char *environment = NULL;
  gsize size;

  if (!g_file_get_contents (path, &environment, &size, NULL))
    return FALSE;
  for (const char *variable = environment; variable < environment + size;
       variable += strlen (variable) + 1)
    if (g_str_equal (variable, wanted))
      return TRUE;
  return FALSE;
}

static void
forget_ended (WplProcessTree *self)
{
  for (guint i = self->members->len; i-- > 0;)
    {
      const Process *member = &g_array_index (self->members, Process, i);

      if (!is_running (member->pid, member->start_ticks))
        g_array_remove_index (self->members, i);
    }
}

static void
find_members (WplProcessTree *self)
{
  g_autoptr (GDir) proc = g_dir_open ("/proc", 0, NULL);
  g_autoptr (GArray) others = g_array_new (FALSE, FALSE, sizeof (Process));
  const char *name;

  forget_ended (self);
  while (proc != NULL && (name = g_dir_read_name (proc)) != NULL)
    {
      GPid pid = (GPid) g_ascii_strtoll (name, NULL, 10);
      Process process;

      if (pid > 0 && pid != getpid () && !is_member (self, pid) && look_up (pid, &process))
        g_array_append_val (has_recording_in_environment (self, pid) ? self->members : others,
                            process);
    }

  /* Descendants that cleared their environment. The list grows as it is walked. */
  for (guint member = 0; member < self->members->len; member++)
    for (guint i = 0; i < others->len; i++)
      if (g_array_index (others, Process, i).parent ==
          g_array_index (self->members, Process, member).pid)
        g_array_append_val (self->members, g_array_index (others, Process, i));
}

void
wpl_process_tree_signal (WplProcessTree *self, int signal_number)
{
  find_members (self);
  g_debug ("Sending signal %d to %u processes", signal_number, self->members->len);
  for (guint i = 0; i < self->members->len; i++)
    kill (g_array_index (self->members, Process, i).pid, signal_number);
}

gboolean
wpl_process_tree_is_alive (WplProcessTree *self)
{
  forget_ended (self);
  return self->members->len > 0;
}

gboolean
wpl_process_tree_is_flushed (WplProcessTree *self, gint64 time)
{
  g_auto (GStrv) paths = wpl_events_file_list (self->recording, NULL);
  WplEventsHeader header;

  for (GStrv path = paths; path != NULL && *path != NULL; path++)
    if (wpl_events_file_read_header (*path, &header) && header.gpu_flushed != 0 &&
        header.gpu_flushed < time && is_running ((GPid) header.pid, header.start_ticks))
      return FALSE;
  return TRUE;
}
