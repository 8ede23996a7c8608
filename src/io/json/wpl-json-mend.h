/* Rewrites the invalid JSON that profilers produce as valid JSON. Healthy events never come here.
 *
 * The outcome must not depend on where a file was cut into chunks, so whatever looks past the end
 * of the text at hand reports that, and is asked again with more. */

#pragma once

#include "io/json/wpl-json-text.h"
#include "model/wpl-warning.h"

typedef enum
{
  WPL_JSON_MENDED,
  WPL_JSON_INCOMPLETE, /* ran into the end of the text */
  WPL_JSON_BEYOND_REPAIR,
  WPL_JSON_TOO_DEEP,
} WplJsonMendResult;

/* On success these step *@at past what they read, put the valid text, padded, in @mended, and add
 * the repairs to @warnings. Otherwise they change neither *@at nor @warnings. */
WplJsonMendResult wpl_json_mend_event (const WplJsonText *text,
                                       const char **at,
                                       GString *mended,
                                       WplWarnings *warnings);
WplJsonMendResult wpl_json_mend_value (const WplJsonText *text,
                                       const char **at,
                                       GString *mended,
                                       WplWarnings *warnings);
WplJsonMendResult wpl_json_mend_key (const WplJsonText *text,
                                     const char **at,
                                     GString *mended,
                                     WplWarnings *warnings);
