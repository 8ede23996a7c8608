#include "capture/wpl-capture-options.h"

#include <glib/gi18n.h>

#include "model/wpl-error.h"

WplCaptureOptions *
wpl_capture_options_new (void)
{
  return g_new0 (WplCaptureOptions, 1);
}

void
wpl_capture_options_free (WplCaptureOptions *self)
{
  g_strfreev (self->command);
  g_free (self->workspace);
  g_free (self->profile);
  g_free (self->profile_type);
  g_free (self->directory);
  g_free (self->name);
  g_free (self->output);
  g_free (self);
}

gboolean
wpl_capture_options_parse_command (WplCaptureOptions *self, const char *line, GError **error)
{
  g_autoptr (GError) parse_error = NULL;
  g_auto (GStrv) words = NULL;
  /* People type what works in their terminal, such as "source venv/bin/activate". */
  const char *shell =
      g_file_test ("/bin/bash", G_FILE_TEST_IS_EXECUTABLE) ? "/bin/bash" : "/bin/sh";

  if (!g_shell_parse_argv (line, NULL, &words, &parse_error))
    {
      if (parse_error->code == G_SHELL_ERROR_EMPTY_STRING)
        g_set_error_literal (error, WPL_ERROR, WPL_ERROR_BAD_OPTION,
                             _ ("Enter the command to record, such as “python3 train.py”"));
      else
        g_set_error_literal (error, WPL_ERROR, WPL_ERROR_BAD_OPTION,
                             _ ("The command has a quote that is never closed"));
      return FALSE;
    }

  g_strfreev (self->command);
  self->command = g_steal_pointer (&words);
  if (strpbrk (line, "|&;<>$`*?~") == NULL && strchr (self->command[0], '=') == NULL)
    return TRUE;

  if (self->name == NULL)
    self->name = wpl_capture_options_dup_name (self);
  g_strfreev (self->command);
  self->command = g_strdupv ((char *[]){ (char *) shell, (char *) "-c", (char *) line, NULL });
  return TRUE;
}

char *
wpl_capture_options_dup_name (const WplCaptureOptions *self)
{
  char *name;

  if (self->name != NULL)
    return g_utf8_make_valid (self->name, -1);

  for (GStrv word = self->command + 1; *word != NULL; word++)
    {
      if (g_str_equal (word[-1], "-m") && g_strrstr (self->command[0], "python") != NULL)
        return g_filename_display_basename (*word);
      if (g_str_has_suffix (*word, ".py") && strlen (*word) > 3)
        {
          name = g_filename_display_basename (*word);
          name[strlen (name) - strlen (".py")] = '\0';
          return name;
        }
    }
  return g_filename_display_basename (self->command[0]);
}
