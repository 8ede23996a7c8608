#include <json-glib/json-glib.h>

#include "model/wpl-text.h"
#include "wpl-test-trace.h"

/* What moves a terminal's cursor or reorders a line, by Unicode's own tables. */
static void
assert_inert (const char *text)
{
  g_assert_true (g_utf8_validate (text, -1, NULL));
  g_assert_false (g_regex_match_simple (
      "[\\p{Cc}\\p{Zl}\\p{Zp}\\x{61c}\\x{200e}\\x{200f}\\x{202a}-\\x{202e}\\x{2066}-\\x{2069}]",
      text, 0, 0));
}

static char *
every_character (void)
{
  GString *text = g_string_new (NULL);

  for (gunichar c = 1; c < 0x11000; c++)
    if (g_unichar_validate (c))
      g_string_append_unichar (text, c);
  return g_string_free (text, FALSE);
}

static char *
random_bytes (GRand *rand)
{
  static const char pieces[] = "a= '\"\\$#\n\x1B\xC2\x9B\xE2\x80\xAE\xED\xA0\xF0\xFF";
  guint length = g_rand_int_range (rand, 0, 10);
  char *text = g_malloc0 (length + 1);

  for (guint i = 0; i < length; i++)
    text[i] = pieces[g_rand_int_range (rand, 0, sizeof pieces - 1)];
  return text;
}

static void
check_printable (const char *text)
{
  g_autofree char *printable = wpl_text_printable (text, 0);

  assert_inert (printable);
}

static void
check_json (const char *text)
{
  g_autoptr (GString) json = g_string_new (NULL);
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autoptr (JsonNode) node = NULL;

  wpl_text_append_json (json, text);
  assert_inert (json->str);
  node = json_from_string (json->str, NULL);
  g_assert_nonnull (node);
  g_assert_cmpstr (json_node_get_string (node), ==, valid);
}

static void
test_every_character (void)
{
  g_autofree char *text = every_character ();

  check_printable (text);
  check_json (text);
}

static void
any_bytes (GRand *rand)
{
  g_autofree char *text = random_bytes (rand);

  check_printable (text);
  check_json (text);
}

static void
test_printable (void)
{
  static const struct
  {
    const char *text;
    gsize max_chars;
    const char *expected;
  } cases[] = {
    { "gemm<é, 日本>", 0, "gemm<é, 日本>" },
    { "a\nb\tc\x1B[2J", 0, "a\\nb\\tc\\x1b[2J" },
    { "a\xFF\xE2\x80", 0, "a\\xff\\xe2\\x80" },
    { "a\xE2\x80\x8F", 0, "a\\u200f" },
    { "日本語", 3, "日本語" },
    { "日本語", 2, "日本…" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *printable = wpl_text_printable (cases[i].text, cases[i].max_chars);

      g_assert_cmpstr (printable, ==, cases[i].expected);
    }
}

static void
command_splits_back (GRand *rand)
{
  g_auto (GStrv) words = g_new0 (char *, 4);
  g_auto (GStrv) split = NULL;
  g_autofree char *line = NULL;

  for (guint i = 0; i < 3; i++)
    words[i] = random_bytes (rand);
  line = wpl_text_join_command ((const char *const *) words);
  g_assert_true (g_shell_parse_argv (line, NULL, &split, NULL));
  g_assert_cmpstrv (split, words);
}

static void
test_plain_command (void)
{
  g_autofree char *line =
      wpl_text_join_command ((const char *[]){ "python3", "a b.py", "--lr=0.1", "", NULL });

  g_assert_cmpstr (line, ==, "python3 'a b.py' --lr=0.1 ''");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/text/printable", test_printable);
  g_test_add_func ("/text/every-character-is-made-inert", test_every_character);
  wpl_test_add_property ("/text/any-bytes-are-made-inert", 300, any_bytes);
  wpl_test_add_property ("/text/command-splits-back", 300, command_splits_back);
  g_test_add_func ("/text/plain-words-are-not-quoted", test_plain_command);
  return g_test_run ();
}
