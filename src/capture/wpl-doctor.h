/* What can be recorded on this machine. */

#pragma once

#include <glib.h>

typedef struct
{
  const char *subject;
  char *finding;
  const char *cure; /* NULL if all is well */
} WplCheck;

/* Returns WplCheck. It runs python3, so it may take a moment. */
GPtrArray *wpl_doctor_examine (void);
