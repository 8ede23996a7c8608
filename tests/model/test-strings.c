#include "wpl-test-trace.h"

#define N_SHARED 5000

static void
equal_text_equal_id (GRand *rand)
{
  g_autoptr (WplStrings) strings = wpl_strings_new ();
  g_autoptr (GHashTable) first_copies = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < 5000; i++)
    {
      gsize length = g_rand_int_range (rand, 0, 70);
      /* Not terminated, so that the sanitizer sees any read past the end. */
      g_autofree char *text = memset (g_malloc (MAX (length, 1)), 'a', length);
      const char *stored;
      WplStringId id;

      if (length > 0)
        text[g_rand_int_range (rand, 0, length)] = 'b';
      id = wpl_strings_intern (strings, text, length, &stored);

      g_assert_cmpmem (stored, strlen (stored), text, length);
      g_assert_true (wpl_strings_get (strings, id) == stored);
      g_assert_cmpint (id == WPL_EMPTY_STRING, ==, length == 0);
      if (!g_hash_table_contains (first_copies, stored))
        g_hash_table_add (first_copies, (gpointer) stored);
      g_assert_true (g_hash_table_lookup (first_copies, stored) == stored);
    }
}

static gpointer
add_numbers (gpointer strings)
{
  WplStringId *ids = g_new (WplStringId, N_SHARED);

  for (guint i = 0; i < N_SHARED; i++)
    {
      g_autofree char *text = g_strdup_printf ("%u", i);

      ids[i] = wpl_strings_add (strings, text);
      g_assert_cmpstr (wpl_strings_get (strings, ids[i]), ==, text);
    }
  return ids;
}

static void
test_threads (void)
{
  g_autoptr (WplStrings) strings = wpl_strings_new ();
  GThread *thread = g_thread_new (NULL, add_numbers, strings);
  g_autofree WplStringId *mine = add_numbers (strings);
  g_autofree WplStringId *theirs = g_thread_join (thread);

  g_assert_cmpmem (mine, N_SHARED * sizeof *mine, theirs, N_SHARED * sizeof *theirs);
}

static void
test_invalid_text (void)
{
  g_autoptr (WplStrings) strings = wpl_strings_new ();

  g_assert_cmpstr (wpl_strings_get (strings, wpl_strings_add (strings, "é\xFFz")), ==, "é\uFFFDz");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  wpl_test_add_property ("/strings/equal-text-equal-id", 4, equal_text_equal_id);
  g_test_add_func ("/strings/threads-agree", test_threads);
  g_test_add_func ("/strings/invalid-text-is-mended", test_invalid_text);
  return g_test_run ();
}
