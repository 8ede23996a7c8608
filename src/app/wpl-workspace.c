#include "app/wpl-workspace.h"

#include <errno.h>
#include <glib/gi18n.h>

#include "io/wpl-path.h"
#include "model/wpl-text.h"
#include "widgets/wpl-code-buffer.h"

struct _WplWorkspace
{
  GObject parent_instance;

  char *path;
  WplRegionConfig *config; /* NULL while there is a config_error */
  GError *config_error;
  GFileMonitor *monitor;
};

G_DEFINE_FINAL_TYPE (WplWorkspace, wpl_workspace, G_TYPE_OBJECT)

static guint regions_changed_signal;

static void
wpl_workspace_finalize (GObject *object)
{
  WplWorkspace *self = WPL_WORKSPACE (object);

  g_free (self->path);
  g_clear_pointer (&self->config, wpl_region_config_free);
  g_clear_error (&self->config_error);
  g_clear_object (&self->monitor);

  G_OBJECT_CLASS (wpl_workspace_parent_class)->finalize (object);
}

static void
wpl_workspace_class_init (WplWorkspaceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = wpl_workspace_finalize;

  regions_changed_signal = g_signal_new ("regions-changed", WPL_TYPE_WORKSPACE, G_SIGNAL_RUN_LAST,
                                         0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
wpl_workspace_init (WplWorkspace *self)
{
}

void
wpl_workspace_reload_regions (WplWorkspace *self)
{
  g_clear_pointer (&self->config, wpl_region_config_free);
  g_clear_error (&self->config_error);
  self->config = wpl_region_config_load (&(WplProfile){ self->path }, &self->config_error);
  g_signal_emit (self, regions_changed_signal, 0);
}

static void
on_config_changed (WplWorkspace *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT || event == G_FILE_MONITOR_EVENT_DELETED)
    wpl_workspace_reload_regions (self);
}

WplWorkspace *
wpl_workspace_open (const char *path, GError **error)
{
  g_autofree char *config_path = NULL;
  g_autoptr (GFile) config_file = NULL;
  WplWorkspace *self;

  if (access (path, R_OK | X_OK) != 0)
    {
      int code = errno;
      g_autofree char *shown = wpl_text_printable (path, 0);

      g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), _ ("Cannot open “%s”: %s"),
                   shown, g_strerror (code));
      return NULL;
    }

  self = g_object_new (WPL_TYPE_WORKSPACE, NULL);
  self->path = wpl_path_resolve (path, NULL);
  config_path = wpl_profile_dup_config_path (&(WplProfile){ self->path });
  config_file = g_file_new_for_path (config_path);
  self->monitor = g_file_monitor_file (config_file, G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->monitor != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (on_config_changed), self,
                             G_CONNECT_SWAPPED);
  wpl_workspace_reload_regions (self);
  return self;
}

const char *
wpl_workspace_get_path (WplWorkspace *self)
{
  return self->path;
}

char *
wpl_workspace_shorten (WplWorkspace *self, const char *path)
{
  const char *relative = wpl_path_inside (path, self->path);

  return wpl_text_printable (relative != NULL ? relative : path, 0);
}

const GPtrArray *
wpl_workspace_get_regions (WplWorkspace *self)
{
  static const GPtrArray none;

  return self->config != NULL ? wpl_region_config_get_regions (self->config) : &none;
}

const WplRegion *
wpl_workspace_find_region (WplWorkspace *self, const char *id)
{
  return self->config != NULL ? wpl_region_config_find (self->config, id) : NULL;
}

const GError *
wpl_workspace_get_config_error (WplWorkspace *self)
{
  return self->config_error;
}

/* Every edit starts from the file, so that it never undoes another program's. */
static WplRegionConfig *
begin_edit (WplWorkspace *self, GError **error)
{
  return wpl_region_config_edit (&(WplProfile){ self->path }, error);
}

static gboolean
commit_edit (WplWorkspace *self, WplRegionConfig *config, GError **error)
{
  gboolean is_saved = wpl_region_config_save (config, error);

  wpl_workspace_reload_regions (self);
  return is_saved;
}

gboolean
wpl_workspace_add_region (WplWorkspace *self, const char *path, WplLines *lines, GError **error)
{
  g_autoptr (WplRegionConfig) config = begin_edit (self, error);
  const WplRegion *region =
      config != NULL ? wpl_region_config_add (config, path, *lines, error) : NULL;

  if (region == NULL)
    return FALSE;
  *lines = region->lines;
  return commit_edit (self, config, error);
}

gboolean
wpl_workspace_remove_region (WplWorkspace *self, const char *id, GError **error)
{
  g_autoptr (WplRegionConfig) config = begin_edit (self, error);
  WplRegion *region = config != NULL ? wpl_region_config_find (config, id) : NULL;

  if (region != NULL)
    wpl_region_config_remove (config, region);
  return config != NULL && commit_edit (self, config, error);
}

gboolean
wpl_workspace_move_regions (WplWorkspace *self,
                            const char *path,
                            const GArray *marked,
                            GError **error)
{
  g_autoptr (WplPythonSource) source = marked->len > 0 ? wpl_python_source_load (path, NULL) : NULL;
  g_autoptr (WplRegionConfig) config = source != NULL ? begin_edit (self, NULL) : NULL;

  /* Reloading still finds regions by their text, and reports a config that cannot be read. */
  if (config == NULL)
    {
      wpl_workspace_reload_regions (self);
      return TRUE;
    }

  for (guint i = 0; i < marked->len; i++)
    {
      const WplMarkedLines *mark = &g_array_index (marked, WplMarkedLines, i);
      WplRegion *region = wpl_region_config_find (config, mark->id);
      WplLines lines = { mark->first, mark->last };

      if (region != NULL && wpl_python_source_snap (source, &lines, NULL))
        wpl_region_place (region, source, lines);
    }
  return commit_edit (self, config, error);
}
