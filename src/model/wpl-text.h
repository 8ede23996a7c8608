/* Makes text from traces and users safe to show. */

#pragma once

#include <glib.h>

/* One line of valid UTF-8, with control and text-direction characters written as escapes.
 * Text longer than @max_chars is cut and ends in an ellipsis; 0 means no limit. */
char *wpl_text_printable (const char *text, gsize max_chars);

/* Appends @text as a JSON string, quotes included. */
void wpl_text_append_json (GString *out, const char *text);

/* Joins @argv into a line that a shell splits back into the same words. */
char *wpl_text_join_command (const char *const *argv);
