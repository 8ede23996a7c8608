#include "io/wpl-json-tree.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "io/json/wpl-json-token.h"
#include "io/wpl-source.h"
#include "model/wpl-error.h"
#include "model/wpl-text.h"

#define MAX_FILE_SIZE (16 * 1024 * 1024)

/* Through a source, so that a file saved as UTF-16 reads the same. */
static GString *
read_text (const char *path, GError **error)
{
  g_autoptr (WplSource) source = wpl_source_open (path, NULL, NULL, error);
  g_autoptr (GString) text = g_string_new (NULL);
  char buffer[16 * 1024];
  gssize count = -1;

  while (source != NULL && text->len <= MAX_FILE_SIZE &&
         (count = wpl_source_read (source, buffer, sizeof buffer, error)) > 0)
    g_string_append_len (text, buffer, count);
  if (count < 0)
    return NULL;
  if (text->len > MAX_FILE_SIZE)
    {
      g_set_error (error, WPL_ERROR, WPL_ERROR_LIMIT, _ ("The file is larger than %d MiB"),
                   MAX_FILE_SIZE >> 20);
      return NULL;
    }

  if (g_str_has_prefix (text->str, "\xEF\xBB\xBF"))
    g_string_erase (text, 0, 3);
  wpl_json_pad (text);
  return g_steal_pointer (&text);
}

/* json-glib recurses without a limit. */
static gboolean
is_too_deep (const char *at)
{
  for (int depth = 0; at != NULL && *at != '\0';
       at = *at == '"' ? wpl_json_read_string (at, NULL) : at + 1)
    {
      depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
      if (depth > WPL_JSON_MAX_DEPTH)
        return TRUE;
    }
  return FALSE;
}

static JsonObject *
parse (const GString *text, GError **error)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  g_autoptr (GError) syntax_error = NULL;
  JsonNode *root;

  if (is_too_deep (text->str))
    {
      g_set_error (error, WPL_ERROR, WPL_ERROR_LIMIT,
                   _ ("The JSON is nested more than %d levels deep"), WPL_JSON_MAX_DEPTH);
      return NULL;
    }
  if (!json_parser_load_from_data (parser, text->str, text->len, &syntax_error))
    {
      const char *detail = syntax_error->message;

      if (g_str_has_prefix (detail, "<data>:"))
        g_set_error (error, WPL_ERROR, WPL_ERROR_BAD_CONFIG, _ ("Invalid JSON at line %s"),
                     detail + strlen ("<data>:"));
      else
        g_set_error_literal (error, WPL_ERROR, WPL_ERROR_BAD_CONFIG, detail);
      return NULL;
    }

  root = json_parser_get_root (parser);
  if (root == NULL || !JSON_NODE_HOLDS_OBJECT (root))
    {
      g_set_error_literal (error, WPL_ERROR, WPL_ERROR_BAD_CONFIG,
                           _ ("The file does not hold a JSON object"));
      return NULL;
    }
  return json_node_dup_object (root);
}

JsonObject *
wpl_json_tree_load (const char *path, GError **error)
{
  g_autoptr (GString) text = read_text (path, error);
  g_autofree char *name = g_filename_display_name (path);
  JsonObject *root = text != NULL ? parse (text, error) : NULL;

  if (root == NULL)
    g_prefix_error (error, _ ("Cannot read “%s”: "), name);
  return root;
}

/* Steps both texts past their next token, if that is the same strict JSON in each. */
static gboolean
skip_same_token (const char **a, const char **b)
{
  g_autoptr (GString) a_text = g_string_new (NULL);
  g_autoptr (GString) b_text = g_string_new (NULL);
  const char *a_end = *a + 1, *b_end = *b + 1;
  gboolean is_same = **a == **b;

  if (is_same && **a == '"')
    is_same = (a_end = wpl_json_read_string (*a, a_text)) != NULL &&
              (b_end = wpl_json_read_string (*b, b_text)) != NULL &&
              g_string_equal (a_text, b_text);
  else if (**a == '-' || g_ascii_isdigit (**a))
    is_same = (a_end = wpl_json_skip_number (*a)) != NULL &&
              (b_end = wpl_json_skip_number (*b)) != NULL && *b_end != '.' &&
              g_ascii_strtod (*a, NULL) == g_ascii_strtod (*b, NULL);

  if (is_same)
    {
      *a = wpl_json_skip_space (a_end);
      *b = wpl_json_skip_space (b_end);
    }
  return is_same;
}

/* Where @text first differs from what saving @root would write. */
static const char *
find_change (const char *text, JsonObject *root)
{
  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), root);
  g_autofree char *generated = json_to_string (node, FALSE);
  g_autoptr (GString) saved = g_string_new (generated);

  wpl_json_pad (saved);
  for (const char *at = saved->str; *at != '\0' && skip_same_token (&text, &at);)
    ;
  return text;
}

static JsonObject *
parse_losslessly (const GString *text, GError **error)
{
  const char *start = wpl_json_skip_space (text->str);
  const char *change = wpl_json_skip_value (start);
  g_autoptr (JsonObject) root = NULL;
  guint line = 1;

  /* A second document is looked for first, since json-glib would leak it. */
  if (change == NULL || *(change = wpl_json_skip_space (change)) == '\0')
    {
      root = parse (text, error);
      if (root == NULL || (change = find_change (start, root)) == text->str + text->len)
        return g_steal_pointer (&root);
    }

  for (const char *at = text->str; at < change; at++)
    line += *at == '\n';
  g_set_error (error, WPL_ERROR, WPL_ERROR_BAD_CONFIG,
               _ ("line %u is not strict JSON, or holds something that saving would change"), line);
  return NULL;
}

JsonObject *
wpl_json_tree_load_for_editing (const char *path, GError **error)
{
  g_autoptr (GString) text = read_text (path, error);
  g_autofree char *name = wpl_text_printable (path, 0);
  JsonObject *root = text != NULL ? parse_losslessly (text, error) : NULL;

  if (root == NULL)
    g_prefix_error (error, _ ("Cannot edit “%s”: "), name);
  return root;
}

gboolean
wpl_json_tree_save (JsonObject *root, const char *path, GError **error)
{
  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), root);
  g_autoptr (JsonGenerator) generator = json_generator_new ();
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *target = realpath (path, NULL);
  GStatBuf status;

  json_generator_set_pretty (generator, TRUE);
  json_generator_set_root (generator, node);
  g_string_append_c (json_generator_to_gstring (generator, text), '\n');

  if (g_mkdir_with_parents (folder, 0777) != 0)
    {
      int saved_errno = errno;
      g_autofree char *name = g_filename_display_name (folder);

      g_set_error (error, G_IO_ERROR, g_io_error_from_errno (saved_errno),
                   _ ("Cannot make the folder “%s”: %s"), name, g_strerror (saved_errno));
      return FALSE;
    }

  /* A symbolic link stays a link, and an existing file keeps its permissions. */
  return g_file_set_contents_full (
      target != NULL ? target : path, text->str, text->len,
      G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
      g_stat (path, &status) == 0 ? (int) (status.st_mode & 0777) : 0666, error);
}

static JsonNode *
get_member (JsonObject *object, const char *key, GType type)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, key) : NULL;

  return node != NULL && json_node_get_value_type (node) == type ? node : NULL;
}

const char *
wpl_json_tree_get_string (JsonObject *object, const char *key)
{
  JsonNode *node = get_member (object, key, G_TYPE_STRING);

  return node != NULL ? json_node_get_string (node) : NULL;
}

gint64
wpl_json_tree_get_integer (JsonObject *object, const char *key, gint64 fallback)
{
  JsonNode *integer = get_member (object, key, G_TYPE_INT64);
  JsonNode *real = get_member (object, key, G_TYPE_DOUBLE);
  const char *text = wpl_json_tree_get_string (object, key);
  gint64 value;

  if (integer != NULL)
    return json_node_get_int (integer);
  if (real != NULL && ABS (json_node_get_double (real)) < 1e15 &&
      json_node_get_double (real) == (double) json_node_get_int (real))
    return json_node_get_int (real);
  return text != NULL && g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &value, NULL)
             ? value
             : fallback;
}

gboolean
wpl_json_tree_get_boolean (JsonObject *object, const char *key)
{
  JsonNode *node = get_member (object, key, G_TYPE_BOOLEAN);

  return node != NULL && json_node_get_boolean (node);
}

JsonObject *
wpl_json_tree_get_object (JsonObject *object, const char *key)
{
  JsonNode *node = get_member (object, key, JSON_TYPE_OBJECT);

  return node != NULL ? json_node_get_object (node) : NULL;
}

JsonArray *
wpl_json_tree_get_array (JsonObject *object, const char *key)
{
  JsonNode *node = get_member (object, key, JSON_TYPE_ARRAY);

  return node != NULL ? json_node_get_array (node) : NULL;
}

JsonObject *
wpl_json_tree_object_at (JsonArray *array, guint index)
{
  JsonNode *node = json_array_get_element (array, index);

  return JSON_NODE_HOLDS_OBJECT (node) ? json_node_get_object (node) : NULL;
}

guint
wpl_json_tree_count (JsonArray *array)
{
  return array != NULL ? json_array_get_length (array) : 0;
}

void
wpl_json_tree_set_string (JsonObject *object, const char *key, const char *text)
{
  g_autofree char *valid = text != NULL ? g_utf8_make_valid (text, -1) : NULL;

  if (valid != NULL)
    json_object_set_string_member (object, key, valid);
}

JsonObject *
wpl_json_tree_add_object (JsonObject *object, const char *key)
{
  JsonObject *added = json_object_new ();

  json_object_set_object_member (object, key, added);
  return added;
}

JsonArray *
wpl_json_tree_add_array (JsonObject *object, const char *key)
{
  JsonArray *added = json_array_new ();

  json_object_set_array_member (object, key, added);
  return added;
}

JsonObject *
wpl_json_tree_append_object (JsonArray *array)
{
  JsonObject *added = json_object_new ();

  json_array_add_object_element (array, added);
  return added;
}
