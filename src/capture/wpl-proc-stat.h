/* /proc/PID/stat, for both the engine and the collector. Needs only libc. */

#pragma once

#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct
{
  char comm[16];
  char state;
  int parent;
  uint64_t start_ticks;
} WplProcStat;

/* @entry is a pid, "self", or "self/task/TID". */
static inline bool
wpl_proc_stat_read (const char *entry, WplProcStat *process)
{
  const int start_time_field = 22;
  char text[1024];
  const char *opener, *field;
  ssize_t size;
  int fd;

  snprintf (text, sizeof text, "/proc/%s/stat", entry);
  fd = open (text, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return false;
  size = read (fd, text, sizeof text - 1);
  close (fd);
  text[size > 0 ? size : 0] = '\0';

  /* The name, in parentheses, may itself hold spaces and parentheses. */
  opener = strchr (text, '(');
  field = strrchr (text, ')');
  if (opener == NULL || field == NULL || strlen (field) < 4)
    return false;
  snprintf (process->comm, sizeof process->comm, "%.*s", (int) (field - opener - 1), opener + 1);
  process->state = field[2];
  process->parent = (int) strtol (field + 3, NULL, 10);

  for (int number = 3; number <= start_time_field && field != NULL; number++)
    field = strchr (field + 1, ' ');
  process->start_ticks = field != NULL ? strtoull (field, NULL, 10) : 0;
  return field != NULL;
}
