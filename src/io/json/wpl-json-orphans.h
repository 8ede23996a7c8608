/* Links GPU work whose launch is missing from the trace to its operator, by Kineto's "External id".
 * Where there is a launch, the chain of cause already leads through it to the operator. */

#pragma once

#include "model/wpl-trace.h"

/* Changes @trace, so call it before anything else can see that. */
void wpl_json_link_orphans (WplTrace *trace);
