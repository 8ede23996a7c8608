#pragma once

#include "model/wpl-trace.h"

/* What the user should know about @trace, a printable sentence each: repairs first, then notes. */
GStrv wpl_remarks_list (WplTrace *trace);
