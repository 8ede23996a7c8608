#include "model/wpl-text.h"

/* Unicode's Bidi_Control characters, and its separators of lines and paragraphs. */
static gboolean
changes_layout (gunichar c)
{
  return c == 0x061C || c == 0x200E || c == 0x200F || (c >= 0x2028 && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069);
}

char *
wpl_text_printable (const char *text, gsize max_chars)
{
  GString *out = g_string_new (NULL);

  for (gsize count = 0; *text != '\0'; count++)
    {
      gunichar c = g_utf8_get_char_validated (text, -1);

      if (max_chars != 0 && count == max_chars)
        {
          g_string_append (out, "…");
          break;
        }
      if (!g_unichar_validate (c))
        {
          g_string_append_printf (out, "\\x%02x", (guchar) *text++);
          continue;
        }

      if (c == '\n')
        g_string_append (out, "\\n");
      else if (c == '\t')
        g_string_append (out, "\\t");
      else if (g_unichar_iscntrl (c))
        g_string_append_printf (out, "\\x%02x", c);
      else if (changes_layout (c))
        g_string_append_printf (out, "\\u%04x", c);
      else
        g_string_append_unichar (out, c);
      text = g_utf8_next_char (text);
    }
  return g_string_free (out, FALSE);
}

void
wpl_text_append_json (GString *out, const char *text)
{
  g_autofree char *mended = g_utf8_validate (text, -1, NULL) ? NULL : g_utf8_make_valid (text, -1);

  g_string_append_c (out, '"');
  for (const char *at = mended != NULL ? mended : text; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar c = g_utf8_get_char (at);

      if (c == '"' || c == '\\')
        g_string_append_c (out, '\\');

      /* More than JSON asks for, since it is printed to terminals too. */
      if (c == '\n')
        g_string_append (out, "\\n");
      else if (g_unichar_iscntrl (c) || changes_layout (c))
        g_string_append_printf (out, "\\u%04x", c);
      else
        g_string_append_unichar (out, c);
    }
  g_string_append_c (out, '"');
}

char *
wpl_text_join_command (const char *const *argv)
{
  static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_";
  GString *line = g_string_new (NULL);

  for (const char *const *word = argv; *word != NULL; word++)
    {
      gboolean is_plain = **word != '\0' && (*word)[strspn (*word, plain)] == '\0';
      g_autofree char *quoted = is_plain ? g_strdup (*word) : g_shell_quote (*word);

      g_string_append_printf (line, "%s%s", word == argv ? "" : " ", quoted);
    }
  return g_string_free (line, FALSE);
}
