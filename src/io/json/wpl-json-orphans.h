/* Mends the chain of cause from Kineto's arguments. GPU work whose launch is missing is linked to
 * its operator by "External id"; and in a trace without forward-to-backward flows, backward steps
 * are linked to their operators by "Sequence number". */

#pragma once

#include "model/wpl-trace.h"

/* Changes @trace, so call it before anything else can see that. */
void wpl_json_link_orphans (WplTrace *trace);
