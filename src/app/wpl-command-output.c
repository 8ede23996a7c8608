#include "app/wpl-command-output.h"

#include <fcntl.h>
#include <unistd.h>

#include "capture/wpl-recording-folder.h"
#include "model/wpl-text.h"

#define TAIL_SIZE 8192
#define TAIL_LINES 12
#define MAX_LINE_LENGTH 400

static char *
read_end (const char *path)
{
  char *text = g_malloc0 (TAIL_SIZE + 1);
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  off_t size = fd >= 0 ? lseek (fd, 0, SEEK_END) : 0;

  if (size > 0 && pread (fd, text, TAIL_SIZE, MAX (0, size - TAIL_SIZE)) < 0)
    text[0] = '\0';
  if (fd >= 0)
    close (fd);
  return text;
}

char *
wpl_command_output_read_tail (const char *recording)
{
  g_autofree char *path = g_build_filename (recording, WPL_RECORDING_OUTPUT, NULL);
  g_autofree char *text = read_end (path);
  g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", -1);
  guint n_lines = g_strv_length (lines);
  guint first = n_lines > TAIL_LINES ? n_lines - TAIL_LINES : 0;

  for (guint i = first; i < n_lines; i++)
    {
      g_autofree char *line = g_strchomp (lines[i]);
      /* A progress bar redraws its line after a carriage return. */
      const char *redrawn = strrchr (line, '\r');

      lines[i] = wpl_text_printable (redrawn != NULL ? redrawn + 1 : line, MAX_LINE_LENGTH);
    }
  return n_lines > 0 ? g_strjoinv ("\n", lines + first) : NULL;
}
