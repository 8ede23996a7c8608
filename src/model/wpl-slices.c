#include "model/wpl-slices.h"

#include <glib/gi18n.h>

WplKind
wpl_kind_of_kernel (const char *name)
{
  if (g_ascii_strncasecmp (name, "nccl", 4) == 0 || g_ascii_strncasecmp (name, "rccl", 4) == 0)
    return WPL_KIND_COLLECTIVE;
  return WPL_KIND_KERNEL;
}

const char *
wpl_kind_get_title (WplKind kind)
{
  static const char *const titles[WPL_N_KINDS] = {
    [WPL_KIND_OTHER] = N_ ("Event"),
    [WPL_KIND_REGION] = N_ ("Region"),
    [WPL_KIND_ANNOTATION] = N_ ("Annotation"),
    [WPL_KIND_PYTHON] = N_ ("Python function"),
    [WPL_KIND_OPERATOR] = N_ ("Operator"),
    [WPL_KIND_BACKWARD] = N_ ("Backward step"),
    [WPL_KIND_API] = N_ ("GPU API call"),
    [WPL_KIND_KERNEL] = N_ ("Kernel"),
    [WPL_KIND_COLLECTIVE] = N_ ("Communication kernel"),
    [WPL_KIND_COPY] = N_ ("Memory copy"),
    [WPL_KIND_MEMSET] = N_ ("Memory set"),
    [WPL_KIND_GPU_ANNOTATION] = N_ ("GPU annotation"),
    [WPL_KIND_SYNC] = N_ ("Synchronisation"),
    [WPL_KIND_PROFILER] = N_ ("Profiler"),
  };

  return _ (titles[kind]);
}
