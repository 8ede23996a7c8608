#include "wpl-test-trace.h"

static gint64
random_integer (GRand *rand)
{
  static const gint64 edges[] = { 0,
                                  -1,
                                  WPL_ARG_INTEGER_MAX,
                                  WPL_ARG_INTEGER_MAX + 1,
                                  -WPL_ARG_INTEGER_MAX,
                                  -WPL_ARG_INTEGER_MAX - 1,
                                  G_MAXINT64,
                                  G_MININT64 };
  guint64 bits = g_rand_int (rand);

  if (g_rand_int_range (rand, 0, 4) == 0)
    return edges[g_rand_int_range (rand, 0, G_N_ELEMENTS (edges))];
  bits = bits << 32 | g_rand_int (rand);
  return (gint64) bits >> g_rand_int_range (rand, 0, 64);
}

/* Returns the text that the argument must read back as. */
static char *
append_random (GRand *rand, WplStrings *strings, GByteArray *list, WplStringId key)
{
  gint64 integer = random_integer (rand);
  char *text = g_strdup_printf ("%" G_GINT64_FORMAT, integer);
  WplArgType type = g_rand_int_range (rand, 0, 4);

  if (type == WPL_ARG_INTEGER)
    wpl_args_append_integer (list, key, integer);
  else if (type == WPL_ARG_NUMBER)
    wpl_args_append_number (list, key, text);
  else
    wpl_args_append_text (list, key, type, wpl_strings_add (strings, text));
  return text;
}

static void
round_trip (GRand *rand)
{
  g_autoptr (WplStrings) strings = wpl_strings_new ();
  g_autoptr (GByteArray) list = g_byte_array_new ();
  g_autoptr (GPtrArray) expected = g_ptr_array_new_with_free_func (g_free);
  const guint8 *at;
  WplArg arg;

  /* Keys of every width, from 0 to the largest. */
  for (guint bits = 0; bits <= 32; bits++)
    g_ptr_array_add (expected,
                     append_random (rand, strings, list, (G_GUINT64_CONSTANT (1) << bits) - 1));
  wpl_args_finish (list);

  at = list->data;
  for (guint bits = 0; bits <= 32; bits++)
    {
      g_autofree char *text = NULL;
      WplArg found;

      g_assert_true (wpl_args_next (&at, &arg));
      g_assert_cmpuint (arg.key, ==, (G_GUINT64_CONSTANT (1) << bits) - 1);
      g_assert_true (wpl_args_find (list->data, arg.key, &found));
      text = wpl_arg_to_text (&found, strings);
      g_assert_cmpstr (text, ==, expected->pdata[bits]);
    }
  g_assert_false (wpl_args_next (&at, &arg));
  g_assert_true (at == list->data + list->len - 1);
  g_assert_false (wpl_args_find (list->data, 2, &arg));
}

static void
test_json (void)
{
  g_autoptr (WplStrings) strings = wpl_strings_new ();
  g_autoptr (GString) out = g_string_new (NULL);
  WplStringId text = wpl_strings_add (strings, "[ 1 ,\n{\"a\\\" ,:\" :null} ]");

  wpl_arg_append_json (&(WplArg){ .type = WPL_ARG_JSON, .text = text }, strings, out);
  g_assert_cmpstr (out->str, ==, "[1, {\"a\\\" ,:\": null}]");

  text = wpl_strings_add (strings, "say \"1\"");
  wpl_arg_append_json (&(WplArg){ .type = WPL_ARG_STRING, .text = text }, strings,
                       g_string_truncate (out, 0));
  g_assert_cmpstr (out->str, ==, "\"say \\\"1\\\"\"");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  wpl_test_add_property ("/args/round-trip", 100, round_trip);
  g_test_add_func ("/args/as-json", test_json);
  return g_test_run ();
}
