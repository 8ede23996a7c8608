#include "model/wpl-error.h"

GQuark
wpl_error_quark (void)
{
  return g_quark_from_static_string ("wpl-error");
}
