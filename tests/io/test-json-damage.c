/* Files that are cut or corrupted at any byte, and files that pass the limits. */

#include <zstd.h>

#include "io/json/wpl-json-document.h"
#include "io/json/wpl-json-token.h"
#include "model/wpl-error.h"
#include "wpl-test-read.h"

static const char *const events[] = {
  "{\"ph\":\"X\",\"name\":\"é\\u00e9\\\\\",\"ts\":1.5,\"dur\":2e0}",
  "{\"args\": {\"l\": [{\"name\": \"a\"}, {\"id\": -1}], \"t\": true},\n \"ph\": \"i\", \"ts\": 2}",
  "{\"ts\":3,\"dur\":1,\"ph\":\"X\",\"name\":\"{\\\"a\\\":\\\"b\\\"}]\",\"args\":{\"s\":\"x\"}}",
  "{\"name\":\"😀\",\"ph\":\"X\",\"ts\":4,\"dur\":10}",
};
#define N_EVENTS G_N_ELEMENTS (events)

typedef struct
{
  const char *head, *separator, *tail;
} Container;

static const Container array = { "[", ",", "]" };
static const Container lines = { "", "\n", "\n" };
static const Container object = { "{\"a\": [{\"id\": 0}], \"traceEvents\": [\n", ",\n",
                                  "\n], \"b\": \"c\"}" };

typedef struct
{
  GString *text;
  gsize starts[N_EVENTS];
  gsize ends[N_EVENTS];
} Document;

static Document
make_document (const Container *container)
{
  Document document = { g_string_new (container->head) };

  for (guint i = 0; i < N_EVENTS; i++)
    {
      document.starts[i] = g_string_append (document.text, i > 0 ? container->separator : "")->len;
      document.ends[i] = g_string_append (document.text, events[i])->len;
    }
  g_string_append (document.text, container->tail);
  return document;
}

static guint
count_complete (const Document *document, gsize size)
{
  guint count = 0;

  while (count < N_EVENTS && document->ends[count] <= size)
    count++;
  return count;
}

/* Returns the offset of the warning. */
static guint64
check_cut (const void *data, gsize size, guint n_complete, gboolean is_noticed)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WplTrace) trace =
      wpl_test_read (data, size, &(WplJsonTuning){ 1, 1 + size * 7 % 150, size % 2 }, &error);
  const WplWarning *warnings;

  g_test_message ("%zu bytes", size);
  if (n_complete == 0)
    {
      g_assert_null (trace);
      g_assert_true (error->domain == WPL_ERROR);
      return 0;
    }

  g_assert_no_error (error);
  g_assert_cmpuint (wpl_trace_get_slices (trace)->count, ==, n_complete);
  warnings = wpl_trace_get_warnings (trace)->of;
  for (WplWarningCause cause = 0; cause < WPL_N_WARNINGS; cause++)
    g_assert_cmpuint (warnings[cause].count, ==, cause == WPL_WARNING_TRUNCATED && is_noticed);
  return warnings[WPL_WARNING_TRUNCATED].offset;
}

static void
test_cut_text (gconstpointer container)
{
  Document document = make_document (container);
  g_autoptr (GString) text = document.text;

  for (gsize size = 1; size <= text->len; size++)
    {
      guint count = count_complete (&document, size);
      gboolean is_in_event = count < N_EVENTS && size > document.starts[count];
      guint64 offset = check_cut (text->str, size, count,
                                  is_in_event || (container == &object && size < text->len));

      if (is_in_event && count > 0)
        g_assert_cmpuint (offset, ==, document.starts[count]);
    }
}

/* Each event is flushed, so @flushed says how much of the output holds it whole. */
typedef gsize (*Compress) (const Document *document, guint8 *out, gsize room, gsize *flushed);

static gsize
compress_gzip (const Document *document, guint8 *out, gsize room, gsize *flushed)
{
  g_autoptr (GZlibCompressor) compressor = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 6);
  gsize taken = 0, size = 0;

  for (guint i = 0; i <= N_EVENTS; i++)
    {
      gsize end = i < N_EVENTS ? document->ends[i] : document->text->len;
      gsize n_read, n_written;

      g_converter_convert (G_CONVERTER (compressor), document->text->str + taken, end - taken,
                           out + size, room - size,
                           i < N_EVENTS ? G_CONVERTER_FLUSH : G_CONVERTER_INPUT_AT_END, &n_read,
                           &n_written, NULL);
      g_assert_cmpuint (taken += n_read, ==, end);
      flushed[i] = size += n_written;
    }
  return size;
}

static gsize
compress_zstd (const Document *document, guint8 *out, gsize room, gsize *flushed)
{
  ZSTD_CCtx *context = ZSTD_createCCtx ();
  ZSTD_outBuffer output = { out, room, 0 };
  ZSTD_inBuffer input = { document->text->str, 0, 0 };

  ZSTD_CCtx_setParameter (context, ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_setParameter (context, ZSTD_c_windowLog, 10);
  for (guint i = 0; i <= N_EVENTS; i++)
    {
      input.size = i < N_EVENTS ? document->ends[i] : document->text->len;
      g_assert_cmpuint (
          ZSTD_compressStream2 (context, &output, &input, i < N_EVENTS ? ZSTD_e_flush : ZSTD_e_end),
          ==, 0);
      flushed[i] = output.pos;
    }
  ZSTD_freeCCtx (context);
  return output.pos;
}

static void
check_compressed (Compress compress)
{
  Document document = make_document (&array);
  g_autoptr (GString) text = document.text;
  g_autoptr (WplTrace) trace = NULL;
  guint8 data[1024];
  gsize flushed[N_EVENTS + 1];
  gsize whole = compress (&document, data, sizeof data, flushed);

  for (gsize size = 4; size <= whole; size++)
    {
      g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_data (data, size, NULL);
      g_autoptr (WplSource) source = wpl_source_new (stream, 0, NULL, NULL, NULL);
      char decoded[1024];
      gssize length = wpl_source_read (source, decoded, sizeof decoded, NULL);

      g_assert_cmpmem (decoded, length, text->str, length);
      for (guint i = 0; i < N_EVENTS && flushed[i] <= size; i++)
        g_assert_cmpuint (length, >=, document.ends[i]);
      check_cut (data, size, count_complete (&document, length), size < whole);
    }

  /* In the checksum, which is looked at only after all the text. */
  data[whole - (compress == compress_gzip ? 5 : 1)] ^= 1;
  trace = wpl_test_read (data, whole, &(WplJsonTuning){ 1 }, NULL);
  g_assert_cmpuint (wpl_trace_get_slices (trace)->count, ==, N_EVENTS);
  g_assert_cmpuint (wpl_trace_get_warnings (trace)->of[WPL_WARNING_DAMAGED_COMPRESSION].count, ==,
                    1);
}

static void
test_cut_gzip (void)
{
  check_compressed (compress_gzip);
}

static void
test_cut_zstd (void)
{
  check_compressed (compress_zstd);
}

/* One wrong or missing byte costs at most its own event, and never without a warning. */
static void
test_one_wrong_byte (void)
{
  static const char wrong[] = "\"\\{}[],:\n\xFF";
  Document document = make_document (&object);
  g_autoptr (GString) text = document.text;

  for (gsize at = document.starts[0]; at < document.ends[N_EVENTS - 1]; at++)
    for (guint i = at % 2; i <= sizeof wrong; i += 2)
      {
        g_autoptr (GString) damaged = g_string_new (text->str);
        g_autoptr (WplTrace) trace = NULL;
        guint count;

        if (i < sizeof wrong)
          damaged->str[at] = wrong[i];
        else
          g_string_erase (damaged, at, 1);
        g_test_message ("byte %zu, damage %u", at, i);
        trace = wpl_test_read (damaged->str, damaged->len, &(WplJsonTuning){ 1, 100 }, NULL);
        g_assert_nonnull (trace);
        count = wpl_trace_get_slices (trace)->count;
        g_assert_cmpuint (count, <=, N_EVENTS);
        g_assert_cmpuint (count, >=,
                          N_EVENTS - !wpl_warnings_is_empty (wpl_trace_get_warnings (trace)));
      }
}

static void
check_depth (const char *head, const char *tail)
{
  static const guint depths[] = { WPL_JSON_MAX_DEPTH, WPL_JSON_MAX_DEPTH + 1, 1000000 };

  for (guint i = 0; i < 2 * G_N_ELEMENTS (depths); i++)
    {
      g_autofree char *openers = g_strnfill (depths[i / 2], '[');
      g_autofree char *closers = g_strnfill (depths[i / 2], ']');
      g_autofree char *text = g_strconcat (head, openers, closers, tail, NULL);
      g_autoptr (GError) error = NULL;
      g_autoptr (WplTrace) trace =
          wpl_test_read (text, strlen (text), &(WplJsonTuning){ 1, i % 2 * 50 }, &error);

      if (depths[i / 2] == WPL_JSON_MAX_DEPTH)
        g_assert_true (wpl_warnings_is_empty (wpl_trace_get_warnings (trace)));
      else
        {
          g_assert_error (error, WPL_ERROR, WPL_ERROR_LIMIT);
          g_assert_nonnull (strstr (error->message, "more than 256 levels deep"));
        }
    }
}

static void
test_depth_limit (void)
{
  check_depth ("[{\"ph\":\"i\",\"ts\":1,\"args\":{\"a\":", "}}]");
  check_depth ("{\"a\":", ",\"traceEvents\":[{\"ph\":\"i\",\"ts\":1}]}");
}

/* The string is 64 GiB long, so this would not end if the reader went on to look for its end. */
static void
test_string_limit (void)
{
  static const char head[] = "[{\"ph\":\"i\",\"ts\":1},{\"name\":\"";
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_data (head, strlen (head), NULL);
  g_autoptr (GBytes) filler = g_bytes_new_take (g_strnfill (1 << 26, 'a'), 1 << 26);
  g_autoptr (GError) error = NULL;

  for (guint i = 0; i < 1024; i++)
    g_memory_input_stream_add_bytes (G_MEMORY_INPUT_STREAM (stream), filler);
  g_assert_null (wpl_test_read_stream (stream, &(WplJsonTuning){ 1 }, &error));
  g_assert_error (error, WPL_ERROR, WPL_ERROR_LIMIT);
  g_assert_nonnull (strstr (error->message, "after byte 19 is longer than 256 MiB"));
  g_assert_cmpint (g_seekable_tell (G_SEEKABLE (stream)), <, WPL_JSON_MAX_VALUE_SIZE + (1 << 24));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/json/cut/array", &array, test_cut_text);
  g_test_add_data_func ("/json/cut/lines", &lines, test_cut_text);
  g_test_add_data_func ("/json/cut/object", &object, test_cut_text);
  g_test_add_func ("/json/cut/gzip", test_cut_gzip);
  g_test_add_func ("/json/cut/zstd", test_cut_zstd);
  g_test_add_func ("/json/one-wrong-byte", test_one_wrong_byte);
  g_test_add_func ("/json/limits/depth", test_depth_limit);
  g_test_add_func ("/json/limits/string", test_string_limit);
  return g_test_run ();
}
