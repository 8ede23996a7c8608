#pragma once

#include <glib.h>

/* The last lines that a recording's command wrote, made printable; NULL if it wrote none. */
char *wpl_command_output_read_tail (const char *recording);
