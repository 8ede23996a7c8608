#include "widgets/wpl-slice-title.h"

#include <glib/gi18n.h>

#include "model/wpl-text.h"

char *
wpl_slice_title_new (const WplLabel *label, gsize max_chars)
{
  const WplSite *site = label->site;
  const char *name = label->name;
  g_autofree char *region = NULL;

  if (site != NULL && label->kind != WPL_KIND_PYTHON)
    {
      region =
          site->first_line == site->last_line
              ? g_strdup_printf ("%s:%u", site->function, site->first_line)
              : g_strdup_printf ("%s:%u–%u", site->function, site->first_line, site->last_line);
      name = region;
    }
  else if (wpl_kind_is_kernel (label->kind) && g_str_has_prefix (name, "void "))
    name += strlen ("void ");
  return wpl_text_printable (*name != '\0' ? name : _ ("(unnamed)"), max_chars);
}
