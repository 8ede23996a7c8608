#include "io/wpl-region-name.h"

#include <string.h>

#define PREFIX "user_annotated: "
#define NVTX_PREFIX "[NC_TAG: name="

char *
wpl_region_name_format (const char *function, guint first_line, guint last_line)
{
  return g_strdup_printf (PREFIX "%s:%u-%u", function, first_line, last_line);
}

gboolean
wpl_region_name_parse (const char *name, char **function, guint *first_line, guint *last_line)
{
  const char *colon, *dot;
  guint64 first, last;
  char *end;

  if (g_str_has_prefix (name, NVTX_PREFIX))
    name += strlen (NVTX_PREFIX);
  if (!g_str_has_prefix (name, PREFIX))
    return FALSE;
  name += strlen (PREFIX);

  colon = strrchr (name, ':');
  if (colon == NULL)
    return FALSE;
  first = g_ascii_strtoull (colon + 1, &end, 10);
  last = *end == '-' ? g_ascii_strtoull (end + 1, NULL, 10) : 0;
  if (first == 0 || last < first || last > G_MAXINT)
    return FALSE;

  dot = g_strrstr_len (name, colon - name, ".");
  if (dot != NULL)
    name = dot + 1;
  *function = g_strndup (name, colon - name);
  *first_line = first;
  *last_line = last;
  return TRUE;
}
