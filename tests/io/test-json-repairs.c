/* Each kind of repair. In the texts ' stands for ", and each ^ marks the offset of the next warning
 * that is expected. Slices are expected as NAME@START+DURATION in microseconds. */

#include "wpl-test-read.h"

typedef struct
{
  const char *text;
  const char *slices;
  const char *warnings;
} Case;

#define X "{'ph':'X',"
#define AT ",'ts':2,'dur':1"
#define NAMED(name) X "'name':'" name "'" AT "}"
#define WITH(args) X "'name':'n'" AT ",'args':{" args "}}"
#define FIRST X "'name':'first','ts':1,'dur':1}"
#define LAST X "'name':'last','ts':8,'dur':1}"

/* These are tried first, last and between others, in each container. */
static const Case events[] = {
  /* Not worth a warning */
  { ",," NAMED ("n") ",{},", "n@2+1", "" },
  { "{,'ph':'X',,'name':'n'" AT ",'args':{'a':[1,,2,],},}", "n@2+1 a=[1, 2]", "" },
  { "\xEF\xBB\xBF" NAMED ("n") "\x1A", "n@2+1", "" },
  { X "'name':'n','ts':'0.2e1','dur':' 1.0 '}", "n@2+1", "" },
  { X "'name':'n','ts':02.0,'dur':1000E-3,}", "n@2+1", "" },
  { X "'name':'n','ts':2,'dur':-0.0}", "n@2+0", "" },

  { NAMED ("a^\xFFz\xC0\x80"), "a�z��@2+1", "invalid_utf8 1" },
  { NAMED ("^\xE2\x82"), "�@2+1", "invalid_utf8 1" },
  { WITH ("'^\xF0':['\xED\xA0\x80é']"), "n@2+1 �=['���é']", "invalid_utf8 2" },

  { NAMED ("a^\nb\x01"), "a\nb\x01@2+1", "control_character 1" },
  { WITH ("'^\t':{'k':'\r\n'}"), "n@2+1 \t={'k': '\\u000d\\u000a'}", "control_character 2" },

  { NAMED ("C:^\\new\\data"), "C:\\new\\data@2+1", "invalid_escape 1" },
  { NAMED ("C:^\\users"), "C:\\users@2+1", "invalid_escape 1" },
  { NAMED ("C:^\\temp\\"), "C:\\temp\\@2+1", "invalid_escape 1" },
  { WITH ("'a':'\\n','b':['^\\t\\','x']"), "n@2+1 a='\\n' b=['\\\\t\\\\', 'x']",
    "invalid_escape 1" },
  { WITH ("'a':'\\'q\\'','b':'^\\t\\'"), "n@2+1 a='\\'q\\'' b='\\\\t\\\\'", "invalid_escape 1" },

  { NAMED ("say ^'hi' now"), "say 'hi' now@2+1", "unescaped_quote 1" },
  { NAMED ("5^' nails ["), "5' nails [@2+1", "unescaped_quote 1" },
  { NAMED ("^'5' {"), "'5' {@2+1", "unescaped_quote 1" },
  { NAMED ("^'[{"), "'[{@2+1", "unescaped_quote 1" },
  { NAMED ("^''"), "''@2+1", "unescaped_quote 1" },
  { NAMED ("f({^'a': 'b', 'id': 1})"), "f({'a': 'b', 'id': 1})@2+1", "unescaped_quote 1" },
  { NAMED ("[{^'name':'a'},{'name':'b'}]"), "[{'name':'a'},{'name':'b'}]@2+1",
    "unescaped_quote 1" },
  { NAMED ("x ^'a': 'b', 'c': 'd'"), "x 'a': 'b', 'c': 'd'@2+1", "unescaped_quote 1" },
  { NAMED ("a^', 'b': c"), "a', 'b': c@2+1", "unescaped_quote 1" },
  { X "'ts':2,'dur':1,'name':'a^'}b'}", "a'}b@2+1", "unescaped_quote 1" },
  { X "'cat':'c','own':'v','name':'a^'b'c','other':'w'" AT "}", "a'b'c@2+1 @own='v' @other='w'",
    "unescaped_quote 1" },
  { WITH ("'a':'x^'y','b':[''z'','w'],'c'd':1"), "n@2+1 a='x\\'y' b=['\\'z\\'', 'w'] c'd=1",
    "unescaped_quote 3" },
  { NAMED ("^'a'^\n^\xFF^\\x"), "'a'\n�\\x@2+1",
    "unescaped_quote 1,control_character 1,invalid_utf8 1,invalid_escape 1" },

  { WITH ("'a':^nan,'b':[-Infinity,+inf],'c':-nan(ind),'d':1.#INF"),
    "n@2+1 a='nan' b=['-Infinity', '+inf'] c='-nan(ind)' d='1.#INF'", "not_a_number 5" },
  { "^" X "'ts':^NaN,'dur':1}," X "'ts':2,'dur':inf}", "", "missing_time 2,not_a_number 2" },

  { WITH ("'a': ^,'b':{'c':},'d':1"), "n@2+1 a=null b={'c': null} d=1", "missing_value 2" },
  { X "'name':'n','cat':^" AT ",'args':}", "n@2+1", "missing_value 2" },

  { "^" X "'name':'n','ts':2,'dur':-1}", "n@2+0", "bad_duration 1" },
  { "^" X "'name':'n','ts':2,'dur':'18446744073709551.615'}", "n@2+0", "bad_duration 1" },
  { "^" X "'name':'n','ts':2,'dur':1e999}", "n@2+0", "bad_duration 1" },
  { "^{'ph':'E','ts':2},{'ph':'e','ts':3,'id':1}", "", "end_without_begin 2" },
  { "^" X "'ts':2}," X "'dur':2},{'ph':'i','ts':'soon'}", "", "missing_time 3" },

  /* The neighbours of what cannot be read stay whole. */
  { "^{'ph':'?','ts':2},{'ts':2,'dur':1}", "", "unreadable_event 2" },
  { "^" X "'name':oops},{'ph' 'X'},{what}", "", "unreadable_event 3" },
  { "^" X "'name':'open" AT "}", "", "unreadable_event 1" },
  { "^{'name':'open,'ts':2,'dur':1}", "", "unreadable_event 1" },
  { "^" X "'ts':?,'args':{'l':[{'name':'a'},{'name':'b'}],'m':{'id':1}}}", "",
    "unreadable_event 1" },
  { "^" X "'name':'cu" NAMED ("n"), "n@2+1", "unreadable_event 1" },
  { "^" X "'name':'cut'\n" NAMED ("n"), "n@2+1", "unreadable_event 1" },
  { "^" X "'args':{'a':{'own':1,'ph':'X','name':'n'" AT "}", "n@2+1 @own=1", "unreadable_event 1" },
  { NAMED ("n") "^log line [1]\n", "n@2+1", "stray_text 1" },
  { NAMED ("n") "\n^[INFO] step 1\n", "n@2+1", "stray_text 1" },
  { "{'ph':'M','name':'thread_name'}^oops", "", "stray_text 1" },
};

static const Case documents[] = {
  { "[" FIRST ",^{'ph':'B','name':'n','ts':2}," LAST "]", "first@1+1 n@2+7 last@8+1",
    "unfinished 1" },
  { "[^" X "'name':'n','ts':0,'dur':1}," X "'name':'late','ts':3600000001,'dur':1}]",
    "n@0+1 late@3600000001+1", "zero_timestamp 1" },
  { "[" X "'name':'n','ts':0,'dur':1}," X "'name':'soon','ts':3599999999,'dur':1}]",
    "n@0+1 soon@3599999999+1", "" },

  { "[" FIRST ",^" X "'name':'a'b','ts':2", "first@1+1", "truncated 1" },
  { "[" FIRST ",^" X "'ts':2,'dur':1,'name':'{\\'a\\':\\'b\\'}", "first@1+1", "truncated 1" },
  { "{'traceEvents':[" FIRST "]^", "first@1+1", "truncated 1" },
  { "{'traceEvents':[" FIRST "],^'a':[1,", "first@1+1", "truncated 1" },

  { "{'a':'x^'y','^\xFF':'C:^\\d','c':^,'traceEvents':[" FIRST "],'d':[^nan],'e':'p', q'}",
    "first@1+1 a:'x\\'y' �:'C:\\\\d' c:null d:['nan'] e:'p\\', q'",
    "unescaped_quote 2,invalid_utf8 1,invalid_escape 1,missing_value 1,not_a_number 1" },
  { "{^'a':{'b':oops,'c':1},'d':1,'traceEvents':[" FIRST "],'e':?,'f':2}", "first@1+1 d:1 f:2",
    "stray_text 2" },
  { "{'a':'x' 'traceEvents':[" FIRST "],'b':'y'}", "first@1+1 a:'x' b:'y'", "" },
  { "{'traceEvents':[" FIRST "]}\n^Done.\n", "first@1+1", "stray_text 1" },
  { "{'ts':1,'pid':2,'samples':[1],'traceEvents':[" FIRST "]}", "first@1+1 ts:1 pid:2 samples:[1]",
    "" },
  { "{'traceEvents':[" FIRST "]}\xEF\xBB\xBF[" LAST "]", "first@1+1 last@8+1", "" },
  { "{'samples':[{'ts':1,'sf':1},^7,^{'sf':1}],'stackFrames':[0,{'name':'f'}]}",
    "sample@1+0 Stack='f' @sf=1 stackFrames:[0,{'name':'f'}]",
    "unreadable_event 1,missing_time 1" },
};

static int
compare_starts (gconstpointer a, gconstpointer b, gpointer data)
{
  const gint64 *start = ((const WplSlices *) data)->start;

  return (start[*(const guint *) a] > start[*(const guint *) b]) -
         (start[*(const guint *) a] < start[*(const guint *) b]);
}

static char *
outline (WplTrace *trace)
{
  const WplSlices *slices = wpl_trace_get_slices (trace);
  WplStrings *strings = wpl_trace_get_strings (trace);
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (guint));
  GString *out = g_string_new (NULL);
  guint n_entries;
  const WplEntry *entries = wpl_trace_get_metadata (trace, &n_entries);

  for (guint id = 0; id < slices->count; id++)
    g_array_append_val (order, id);
  g_array_sort_with_data (order, compare_starts, (gpointer) slices);

  for (guint i = 0; i < order->len; i++)
    {
      WplSliceId id = g_array_index (order, guint, i);
      const guint8 *args = wpl_trace_get_args (trace, id);
      WplArg arg;

      g_string_append_printf (out, " %s@%.15g+%.15g", wpl_slice_label (slices, id)->name,
                              (double) slices->start[id] / 1000,
                              (double) slices->duration[id] / 1000);
      while (wpl_args_next (&args, &arg))
        {
          g_string_append_printf (out, " %s=", wpl_strings_get (strings, arg.key));
          wpl_arg_append_json (&arg, strings, out);
        }
    }
  for (guint i = 0; i < n_entries; i++)
    g_string_append_printf (out, " %s:%s", entries[i].key, entries[i].text);
  return g_strchug (g_strdelimit (g_string_free (out, FALSE), "\"", '\''));
}

static void
check_warnings (WplTrace *trace, const char *expected, const GArray *offsets)
{
  g_auto (GStrv) wanted = g_strsplit (expected, ",", -1);
  const WplWarning *warnings = wpl_trace_get_warnings (trace)->of;
  guint n_found = 0;

  for (WplWarningCause cause = 0; cause < WPL_N_WARNINGS; cause++)
    {
      g_autofree char *got = g_strdup_printf (
          "%s %" G_GUINT64_FORMAT, wpl_warning_cause_get_id (cause), warnings[cause].count);
      guint i = 0;

      if (warnings[cause].count == 0)
        continue;
      while (wanted[i] != NULL && !g_str_equal (wanted[i], got))
        i++;
      g_assert_cmpstr (got, ==, wanted[i]);
      g_assert_cmpuint (warnings[cause].offset, ==, g_array_index (offsets, gsize, i));
      n_found++;
    }
  g_assert_cmpuint (n_found, ==, g_strv_length (wanted));
}

static void
check_case (const Case *expected)
{
  static const gsize chunk_sizes[] = { 4096, 1, 13, 67 };
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GArray) offsets = g_array_new (FALSE, FALSE, sizeof (gsize));
  g_autofree char *shown = g_strescape (expected->text, NULL);

  for (const char *at = expected->text; *at != '\0'; at++)
    if (*at == '^')
      g_array_append_val (offsets, text->len);
    else
      g_string_append_c (text, *at == '\'' ? '"' : *at);

  g_test_message ("%s", shown);
  for (guint i = 0; i < G_N_ELEMENTS (chunk_sizes); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (WplTrace) trace = wpl_test_read (
          text->str, text->len, &(WplJsonTuning){ 1, chunk_sizes[i], i % 2 }, &error);
      g_autofree char *got = NULL;

      g_assert_no_error (error);
      got = outline (trace);
      g_assert_cmpstr (got, ==, expected->slices);
      check_warnings (trace, expected->warnings, offsets);
    }
}

static void
test_events (void)
{
  static const struct
  {
    const char *head, *tail, *before, *after;
  } places[] = {
    { "[" FIRST ",", "," LAST "]", "first@1+1", " last@8+1" },
    { "{'traceEvents': [\n" FIRST ",\n", "\n], 'k': 'v'}", "first@1+1", " k:'v'" },
    { "{'traceEvents':[", "," LAST "],'k':'v'}", "", " last@8+1 k:'v'" },
    { FIRST "\r\n", "\r\n" LAST, "first@1+1", " last@8+1" },
    { "[" FIRST ",", "", "first@1+1", "" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (events); i++)
    for (guint j = 0; j < G_N_ELEMENTS (places); j++)
      {
        g_autofree char *text = g_strconcat (places[j].head, events[i].text, places[j].tail, NULL);
        g_autofree char *slices = g_strconcat (places[j].before, *events[i].slices ? " " : "",
                                               events[i].slices, places[j].after, NULL);

        check_case (&(Case){ text, g_strchug (slices), events[i].warnings });
      }
}

static void
test_documents (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (documents); i++)
    check_case (&documents[i]);
}

/* The first line also decides what kind of file it is. */
static void
test_first_line (void)
{
  check_case (
      &(Case){ "{'name':'a^'b','ph':'X'" AT "}\n" LAST, "a'b@2+1 last@8+1", "unescaped_quote 1" });
  check_case (&(Case){ "^{'name':oops,'ph':'X'}\n" LAST, "last@8+1", "unreadable_event 1" });
  check_case (&(Case){ "^{'name':'n'" AT "}\n" LAST, "last@8+1", "unreadable_event 1" });
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/json/repairs/events", test_events);
  g_test_add_func ("/json/repairs/documents", test_documents);
  g_test_add_func ("/json/repairs/first-line", test_first_line);
  return g_test_run ();
}
