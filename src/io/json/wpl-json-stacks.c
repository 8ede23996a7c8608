#include "io/json/wpl-json-stacks.h"

#include "io/json/wpl-json-event.h"
#include "io/json/wpl-json-token.h"

/* Every frame can end a stack, and the parents can form a loop. */
#define MAX_STACK_SIZE (16 * 1024)

typedef struct
{
  guint64 id;
  guint64 parent;
  gboolean has_parent;
  char *line;
  WplStringId stack; /* once it was asked for */
} Frame;

struct _WplJsonStacks
{
  WplBuilder *builder;
  WplStrings *strings;
  GHashTable *frames;
  struct
  {
    WplStringId id;
    WplStringId text;
  } keys[2];
};

static void
frame_free (gpointer data)
{
  Frame *frame = data;

  g_free (frame->line);
  g_free (frame);
}

WplJsonStacks *
wpl_json_stacks_new (WplBuilder *builder)
{
  WplJsonStacks *self = g_new0 (WplJsonStacks, 1);

  self->builder = builder;
  self->strings = wpl_builder_get_strings (builder);
  self->frames = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, frame_free);
  self->keys[0].id = wpl_strings_add (self->strings, "@sf");
  self->keys[0].text = wpl_strings_add (self->strings, "Stack");
  self->keys[1].id = wpl_strings_add (self->strings, "@esf");
  self->keys[1].text = wpl_strings_add (self->strings, "Stack at end");
  return self;
}

void
wpl_json_stacks_free (WplJsonStacks *self)
{
  g_hash_table_unref (self->frames);
  g_free (self);
}

static void
add_frame (WplJsonStacks *self, const char *id, const char *at)
{
  g_autoptr (GString) key = g_string_new (NULL);
  g_autoptr (GString) name = g_string_new (NULL);
  g_autoptr (GString) category = g_string_new (NULL);
  g_autoptr (GString) parent = g_string_new (NULL);
  Frame *frame = g_new0 (Frame, 1);

  while ((at = wpl_json_next_value (at, key)) != NULL)
    {
      GString *text = g_str_equal (key->str, "name")       ? name
                      : g_str_equal (key->str, "category") ? category
                      : g_str_equal (key->str, "parent")   ? parent
                                                           : key;

      at = wpl_json_read_as_text (at, text);
    }

  if (category->len > 0)
    g_string_append_printf (name, " (%s)", category->str);
  frame->line = g_utf8_make_valid (name->str, MIN (name->len, MAX_STACK_SIZE));
  frame->id = wpl_json_id_from_text (id);
  frame->parent = wpl_json_id_from_text (parent->str);
  frame->has_parent = parent->len > 0;
  g_hash_table_replace (self->frames, &frame->id, frame);
}

void
wpl_json_stacks_add_frames (WplJsonStacks *self, const char *json)
{
  g_autoptr (GString) id = g_string_new (NULL);
  gboolean is_list = *json == '[';
  guint index = 0;

  for (const char *at = is_list || *json == '{' ? json : "]";
       (at = wpl_json_next_value (at, is_list ? NULL : id)) != NULL; at = wpl_json_skip_value (at))
    {
      if (is_list)
        g_string_printf (id, "%u", index++);
      if (*at == '{')
        add_frame (self, id->str, at);
    }
}

static WplStringId
get_stack (WplJsonStacks *self, const WplArg *id)
{
  g_autofree char *id_text = wpl_arg_to_text (id, self->strings);
  Frame *leaf = g_hash_table_lookup (self->frames, &(guint64){ wpl_json_id_from_text (id_text) });
  const Frame *frame = leaf;
  g_autoptr (GString) text = NULL;

  if (leaf == NULL || leaf->stack != WPL_EMPTY_STRING)
    return leaf != NULL ? leaf->stack : WPL_EMPTY_STRING;

  text = g_string_new (leaf->line);
  while (frame->has_parent && (frame = g_hash_table_lookup (self->frames, &frame->parent)) != NULL)
    {
      if (text->len >= MAX_STACK_SIZE)
        {
          g_string_append (text, "\n…");
          break;
        }
      g_string_append (g_string_append_c (text, '\n'), frame->line);
    }
  return leaf->stack = wpl_strings_add (self->strings, text->str);
}

guint32
wpl_json_stacks_expand (WplJsonStacks *self, guint32 args)
{
  const guint8 *list = wpl_builder_get_args (self->builder, args);
  g_autoptr (GByteArray) expanded = NULL;
  WplArg arg;

  for (guint i = 0; i < G_N_ELEMENTS (self->keys); i++)
    {
      WplStringId stack;

      /* A file that Warpline wrote has the text already. */
      if (wpl_args_find (list, self->keys[i].text, &arg) ||
          !wpl_args_find (list, self->keys[i].id, &arg) ||
          (stack = get_stack (self, &arg)) == WPL_EMPTY_STRING)
        continue;
      if (expanded == NULL)
        expanded = g_byte_array_new ();
      wpl_args_append_text (expanded, self->keys[i].text, WPL_ARG_STRING, stack);
    }
  if (expanded == NULL)
    return args;

  while (wpl_args_next (&list, &arg))
    wpl_args_append (expanded, &arg);
  wpl_args_finish (expanded);
  return wpl_builder_add_args (self->builder, expanded->data, expanded->len);
}
