#include "config.h"

#include "cli/wpl-cli.h"

#include <glib/gi18n.h>

#include "io/regions/wpl-region-config.h"
#include "io/wpl-path.h"
#include "model/wpl-error.h"
#include "model/wpl-text.h"

typedef struct
{
  WplProfile profile;
  gboolean as_json;
  GString *out;
} Request;

/* Reads FILE:LINE or FILE:FIRST-LAST. A file is looked for here, then in the workspace. */
static char *
parse_place (const Request *request, const char *place, WplLines *lines, GError **error)
{
  const char *colon = strrchr (place, ':');
  g_auto (GStrv) numbers = g_strsplit (colon != NULL ? colon + 1 : "", "-", 2);
  g_autofree char *file = NULL;
  g_autofree char *in_workspace = NULL;
  guint64 first, last;

  if (numbers[0] == NULL || colon == place ||
      !g_ascii_string_to_unsigned (numbers[0], 10, 1, G_MAXINT, &first, NULL) ||
      !g_ascii_string_to_unsigned (numbers[numbers[1] != NULL], 10, first, G_MAXINT, &last, NULL))
    {
      g_set_error (error, WPL_ERROR, WPL_ERROR_BAD_OPTION,
                   _ ("“%s” is not FILE:LINE or FILE:FIRST-LAST, with lines counted from 1"),
                   place);
      return NULL;
    }

  *lines = (WplLines){ first, last };
  file = g_strndup (place, colon - place);
  in_workspace = wpl_path_resolve (file, request->profile.workspace);
  if (g_file_test (file, G_FILE_TEST_EXISTS) && !g_file_test (in_workspace, G_FILE_TEST_EXISTS))
    return wpl_path_resolve (file, NULL);
  return g_steal_pointer (&in_workspace);
}

static void
describe (const Request *request, const WplRegion *region)
{
  g_autofree char *workspace = wpl_path_resolve (request->profile.workspace, NULL);
  const char *relative = wpl_path_inside (region->path, workspace);
  g_autofree char *line =
      g_strdup_printf ("%s:%u-%u  %s%s", relative != NULL ? relative : region->path,
                       region->lines.first, region->lines.last, region->function,
                       region->is_lost ? _ ("  (lost: its lines are no longer in the file)") : "");
  g_autofree char *printable = wpl_text_printable (line, 0);

  g_string_append_printf (request->out, "%s\n", printable);
}

static void
describe_as_json (const WplRegion *region, GString *out)
{
  g_autofree char *name = wpl_region_dup_name (region);

  wpl_text_append_json (g_string_append (out, "{\"id\": "), region->id);
  wpl_text_append_json (g_string_append (out, ", \"name\": "), name);
  wpl_text_append_json (g_string_append (out, ", \"file\": "), region->path);
  wpl_text_append_json (g_string_append (out, ", \"function\": "), region->function);
  g_string_append_printf (out, ", \"first\": %u, \"last\": %u, \"lost\": %s}", region->lines.first,
                          region->lines.last, region->is_lost ? "true" : "false");
}

static gboolean
add_region (const Request *request, WplRegionConfig *config, const char *place, GError **error)
{
  WplLines lines;
  g_autofree char *path = parse_place (request, place, &lines, error);
  const WplRegion *region =
      path != NULL ? wpl_region_config_add (config, path, lines, error) : NULL;

  if (region == NULL)
    return FALSE;
  if (region->lines.first != lines.first || region->lines.last != lines.last)
    wpl_cli_inform (_ ("Lines %u-%u became %u-%u, since a region holds whole statements"),
                    lines.first, lines.last, region->lines.first, region->lines.last);
  describe (request, region);
  return TRUE;
}

static gboolean
remove_region (const Request *request, WplRegionConfig *config, const char *place, GError **error)
{
  WplLines lines;
  g_autofree char *path = parse_place (request, place, &lines, error);
  WplRegion *region = path != NULL ? wpl_region_config_find_around (config, path, lines) : NULL;

  if (region == NULL)
    {
      if (path != NULL)
        g_set_error (error, WPL_ERROR, WPL_ERROR_BAD_REGION, _ ("There is no region at %s"), place);
      return FALSE;
    }
  describe (request, region);
  wpl_region_config_remove (config, region);
  return TRUE;
}

/* Either every place is added or removed, or none is. */
static gboolean
edit (const Request *request, const char *verb, GStrv places, GError **error)
{
  g_autoptr (WplRegionConfig) config = wpl_region_config_edit (&request->profile, error);
  const GPtrArray *regions = config != NULL ? wpl_region_config_get_regions (config) : NULL;

  if (config == NULL)
    return FALSE;

  if (g_str_equal (verb, "clear"))
    {
      if (regions->len == 0)
        return TRUE;
      while (regions->len > 0)
        {
          describe (request, regions->pdata[0]);
          wpl_region_config_remove (config, regions->pdata[0]);
        }
    }
  for (GStrv place = places; *place != NULL; place++)
    if (!(g_str_equal (verb, "add") ? add_region : remove_region) (request, config, *place, error))
      return FALSE;
  return wpl_region_config_save (config, error);
}

static gboolean
list (const Request *request, GError **error)
{
  g_autoptr (WplRegionConfig) config = wpl_region_config_load (&request->profile, error);
  const GPtrArray *regions = config != NULL ? wpl_region_config_get_regions (config) : NULL;

  if (config == NULL)
    return FALSE;

  for (guint i = 0; i < regions->len; i++)
    if (request->as_json)
      describe_as_json (regions->pdata[i],
                        g_string_append (request->out, i == 0 ? "[\n  " : ",\n  "));
    else
      describe (request, regions->pdata[i]);

  if (request->as_json)
    g_string_append (request->out, regions->len > 0 ? "\n]\n" : "[]\n");
  else if (regions->len == 0)
    wpl_cli_inform (_ ("There are no regions. Add one with “warpline region add FILE:FIRST-LAST”"));
  return TRUE;
}

int
wpl_command_region (GStrv words)
{
  g_autofree char *workspace = NULL;
  g_autofree char *profile = NULL;
  g_autofree char *type = NULL;
  g_autoptr (GString) out = g_string_new (NULL);
  Request request = { .out = out };
  const GOptionEntry entries[] = {
    { "workspace", 0, 0, G_OPTION_ARG_FILENAME, &workspace, N_ ("The workspace (default: here)"),
      N_ ("DIR") },
    { "profile", 0, 0, G_OPTION_ARG_FILENAME, &profile, N_ ("The profile (default: .default)"),
      N_ ("NAME") },
    { "type", 0, 0, G_OPTION_ARG_FILENAME, &type,
      N_ ("The profile’s type, such as Torch or NVTX (default: .default)"), N_ ("TYPE") },
    { "json", 0, 0, G_OPTION_ARG_NONE, &request.as_json, N_ ("List as JSON"), NULL },
    { NULL },
  };
  g_autoptr (GOptionContext) context =
      g_option_context_new (N_ ("add FILE:FIRST-LAST… | remove FILE:LINE… | list | clear"));
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) rest = NULL;
  gboolean takes_places;

  g_option_context_set_summary (
      context,
      N_ ("Edit the regions that “warpline trace” and Record time. Prints the regions concerned."));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  rest = wpl_cli_parse (context, words);
  if (rest == NULL)
    return WPL_EXIT_USAGE;

  if (rest[0] == NULL ||
      !g_strv_contains ((const char *[]){ "add", "remove", "list", "clear", NULL }, rest[0]))
    return wpl_cli_fail_usage (_ ("Say what to do: add, remove, list or clear"));
  takes_places = g_str_equal (rest[0], "add") || g_str_equal (rest[0], "remove");
  if (takes_places && rest[1] == NULL)
    return wpl_cli_fail_usage (_ ("Say which lines, such as train.py:10-12"));
  if (!takes_places && rest[1] != NULL)
    return wpl_cli_fail_usage (_ ("Unexpected “%s”"), rest[1]);

  request.profile = (WplProfile){ workspace != NULL ? workspace : ".", profile, type };
  if (!(g_str_equal (rest[0], "list") ? list (&request, &error)
                                      : edit (&request, rest[0], rest + 1, &error)))
    return wpl_cli_fail (error);
  return wpl_cli_print (out);
}
