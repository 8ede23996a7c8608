/* The pid and tid under which each track is written. They are the trace's own, except where two
 * would merge: a recording can hold GPU 1 beside process 1, or stream 7 of two processes. */

#pragma once

#include "model/wpl-trace.h"

/* JSON text: a pid for each process. */
GStrv wpl_json_owners_spell_pids (WplTrace *trace);

/* JSON text: a tid for each track. One that is no thread or stream gets its process's pid. */
GStrv wpl_json_owners_spell_tids (WplTrace *trace, GStrv pids);
