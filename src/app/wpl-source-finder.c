#include "app/wpl-source-finder.h"

#include <glib/gi18n.h>

#include "io/wpl-path.h"
#include "model/wpl-chain.h"
#include "model/wpl-text.h"
#include "widgets/wpl-slice-title.h"

/* Each costs a few system calls, and a recursion can be thousands of frames deep. */
#define MAX_SITES 256
#define MAX_NAME_LENGTH 200

void
wpl_place_clear (WplPlace *self)
{
  g_clear_pointer (&self->path, g_free);
  g_clear_pointer (&self->region_id, g_free);
}

/* ncprof's traces have neither id nor file, only the function and the lines. */
static const WplRegion *
find_region (const WplSite *site, WplWorkspace *workspace)
{
  const GPtrArray *regions = wpl_workspace_get_regions (workspace);

  if (site->region_id != NULL)
    return wpl_workspace_find_region (workspace, site->region_id);

  for (guint i = 0; site->file == NULL && i < regions->len; i++)
    {
      const WplRegion *region = regions->pdata[i];

      if (g_strcmp0 (region->function, site->function) == 0 &&
          region->lines.first == site->first_line && region->lines.last == site->last_line)
        return region;
    }
  return NULL;
}

static char *
find_on_machine (const WplSite *site)
{
  return site->file != NULL && g_path_is_absolute (site->file)
             ? wpl_path_find_file (NULL, site->file, "")
             : NULL;
}

static gboolean
find_in_workspace (const WplSite *site, WplWorkspace *workspace, WplPlace *place)
{
  const char *folder = wpl_workspace_get_path (workspace);
  const WplRegion *region = find_region (site, workspace);
  g_autofree char *path = find_on_machine (site);

  if (region != NULL && !region->is_lost)
    {
      *place = (WplPlace){ g_strdup (region->path), region->lines, g_strdup (region->id) };
      return TRUE;
    }

  /* A file that exists elsewhere is a library's, even if the workspace has one of the same name. */
  if (path == NULL && site->file != NULL)
    path = wpl_path_find_by_suffix (site->file, folder);
  if (path == NULL || wpl_path_inside (path, folder) == NULL ||
      strstr (path, "/site-packages/") != NULL)
    return FALSE;
  *place = (WplPlace){ g_steal_pointer (&path), { site->first_line, site->last_line } };
  return TRUE;
}

static void
explain (const WplLabel *label, GError **error)
{
  g_autofree char *name = NULL;

  if (label == NULL)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                           _ ("The trace does not say which lines this came from"));
      return;
    }
  name = label->site->file != NULL ? wpl_text_printable (label->site->file, MAX_NAME_LENGTH)
                                   : wpl_slice_title_new (label, MAX_NAME_LENGTH);
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("Open the workspace that has “%s”"),
               name);
}

gboolean
wpl_source_find (
    WplTrace *trace, WplSliceId slice, WplWorkspace *workspace, WplPlace *place, GError **error)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  const WplLabel *nearest = NULL;
  g_auto (WplPlace) elsewhere = { NULL };
  WplChain chain = { slice };
  guint n_sites = 0;

  do
    {
      const WplLabel *label = wpl_slice_label (slices, chain.slice);
      const WplSite *site = label->site;

      if (site == NULL)
        continue;
      /* A region is surely the user's own, while a frame may be a library's. */
      if (n_sites++ == 0 || (label->kind == WPL_KIND_REGION && nearest->kind != WPL_KIND_REGION))
        nearest = label;
      if (workspace != NULL && find_in_workspace (site, workspace, place))
        return TRUE;
      if (elsewhere.path == NULL)
        elsewhere = (WplPlace){ find_on_machine (site), { site->first_line, site->last_line } };
      /* Activating a frame or region means its own lines, wherever they are. */
      if (chain.slice == slice && elsewhere.path != NULL)
        break;
    }
  while (n_sites < MAX_SITES && wpl_chain_step (&chain, slices));

  if (elsewhere.path == NULL)
    {
      explain (nearest, error);
      return FALSE;
    }
  *place = (WplPlace){ g_steal_pointer (&elsewhere.path), elsewhere.lines };
  return TRUE;
}
