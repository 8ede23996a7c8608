#include "io/json/wpl-json-dialect.h"

#include "io/wpl-region-name.h"
#include "model/wpl-hash.h"

#define FLOW_CACHE_SIZE 16

typedef struct
{
  WplStringId name;
  WplStringId category;
  WplStringId region_id;
  guint32 label;
} Known;

/* The first label of a name. Few names have a second, so this spares nearly every lookup a hash. */
typedef struct
{
  WplStringId category;
  guint32 label_plus_one;
} FirstLabel;

typedef struct
{
  WplStringId category;
  WplFlowKind kind;
} KnownFlow;

struct _WplJsonDialect
{
  WplBuilder *builder;
  WplStrings *strings;
  WplStringId region_category;
  WplStringId async_category;
  WplStringId launch_name;
  GArray *first_labels; /* by name */
  GHashTable *other_labels;
  WplStringId latest_category;
  WplKind latest_kind;
  KnownFlow flows[FLOW_CACHE_SIZE];
};

static guint
known_hash (gconstpointer key)
{
  return wpl_hash_bytes (key, offsetof (Known, label));
}

static gboolean
known_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, offsetof (Known, label)) == 0;
}

WplJsonDialect *
wpl_json_dialect_new (WplBuilder *builder)
{
  WplJsonDialect *self = g_new0 (WplJsonDialect, 1);

  self->builder = builder;
  self->strings = wpl_builder_get_strings (builder);
  self->region_category = wpl_strings_add (self->strings, WPL_REGION_CATEGORY);
  self->async_category = wpl_strings_add (self->strings, "async");
  self->launch_name = wpl_strings_add (self->strings, "launch");
  self->first_labels = g_array_new (FALSE, TRUE, sizeof (FirstLabel));
  self->other_labels = g_hash_table_new_full (known_hash, known_equal, g_free, NULL);
  return self;
}

void
wpl_json_dialect_free (WplJsonDialect *self)
{
  g_array_unref (self->first_labels);
  g_hash_table_unref (self->other_labels);
  g_free (self);
}

static WplKind
kind_of_category (const char *category)
{
  static const struct
  {
    const char *category;
    WplKind kind;
  } kinds[] = {
    /* Kineto; after each name, what it was called until 2022 */
    { "cpu_op", WPL_KIND_OPERATOR },
    { "operator", WPL_KIND_OPERATOR },
    { "cuda_runtime", WPL_KIND_API },
    { "runtime", WPL_KIND_API },
    { "gpu_memcpy", WPL_KIND_COPY },
    { "memcpy", WPL_KIND_COPY },
    { "gpu_memset", WPL_KIND_MEMSET },
    { "memset", WPL_KIND_MEMSET },
    { "kernel", WPL_KIND_KERNEL },
    { "cuda_driver", WPL_KIND_API },
    { "xpu_runtime", WPL_KIND_API },
    { "xpu_driver", WPL_KIND_API },
    { "mtia_runtime", WPL_KIND_API },
    { "privateuse1_runtime", WPL_KIND_API },
    { "user_annotation", WPL_KIND_ANNOTATION },
    { "gpu_user_annotation", WPL_KIND_GPU_ANNOTATION },
    { "python_function", WPL_KIND_PYTHON },
    { "cuda_sync", WPL_KIND_SYNC },
    { "cuda_event", WPL_KIND_SYNC },
    { "overhead", WPL_KIND_PROFILER },
    { "trace", WPL_KIND_PROFILER },
    /* Nsight Systems, as ncompass converts it */
    { "cuda", WPL_KIND_KERNEL },
    { "cuda_api", WPL_KIND_API },
    { "nvtx", WPL_KIND_ANNOTATION },
    { "nvtx-kernel", WPL_KIND_GPU_ANNOTATION },
    /* viztracer */
    { "fee", WPL_KIND_PYTHON },
    /* ONNX Runtime */
    { "node", WPL_KIND_OPERATOR },
    { WPL_REGION_CATEGORY, WPL_KIND_REGION },
  };

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_ascii_strcasecmp (kinds[i].category, category) == 0)
      return kinds[i].kind;
  return WPL_KIND_OTHER;
}

static guint
read_line_number (const char *text, const char *ending)
{
  char *end;
  guint64 line = g_ascii_isdigit (*text) ? g_ascii_strtoull (text, &end, 10) : 0;

  return line > 0 && line <= G_MAXINT && g_str_has_prefix (end, ending) ? line : 0;
}

/* Kineto writes "file.py(12): function", viztracer "function (file.py:12)". */
static const WplSite *
python_site (WplJsonDialect *self, const char *name)
{
  const char *closer = strstr (name, "): ");
  const char *opener =
      closer != NULL ? g_strrstr_len (name, closer - name, "(") : strstr (name, " (");
  const char *colon = strrchr (name, ':');
  g_autofree char *file = NULL;
  g_autofree char *function = NULL;
  guint line;

  if (opener != NULL && closer != NULL && (line = read_line_number (opener + 1, "): ")) != 0)
    {
      file = g_strndup (name, opener - name);
      function = g_strdup (closer + 3);
    }
  else if (opener != NULL && colon != NULL && colon > opener + 2 &&
           (line = read_line_number (colon + 1, ")")) != 0)
    {
      file = g_strndup (opener + 2, colon - opener - 2);
      function = g_strndup (name, opener - name);
    }
  else
    return NULL;
  return wpl_builder_add_site (
      self->builder,
      &(WplSite){ .file = file, .function = function, .first_line = line, .last_line = line });
}

/* JAX writes "$file.py:12 function", with no category. */
static const WplSite *
jax_site (WplJsonDialect *self, const char *name)
{
  const char *colon = strstr (name, ".py:");
  guint line = colon != NULL ? read_line_number (colon + 4, " ") : 0;
  g_autofree char *file = NULL;

  if (line == 0)
    return NULL;
  file = g_strndup (name + 1, colon + 3 - (name + 1));
  return wpl_builder_add_site (self->builder, &(WplSite){ .file = file,
                                                          .function = strchr (colon, ' ') + 1,
                                                          .first_line = line,
                                                          .last_line = line });
}

static WplStringId
find_string (WplJsonDialect *self, guint32 args, const char *key)
{
  WplArg arg;
  gboolean is_found = wpl_args_find (wpl_builder_get_args (self->builder, args),
                                     wpl_strings_add (self->strings, key), &arg);

  return is_found && arg.type == WPL_ARG_STRING ? arg.text : WPL_EMPTY_STRING;
}

static const char *
text_or_null (WplJsonDialect *self, WplStringId id)
{
  return id != WPL_EMPTY_STRING ? wpl_strings_get (self->strings, id) : NULL;
}

static const WplSite *
region_site (WplJsonDialect *self, const char *name, const Known *key, guint32 args)
{
  g_autofree char *function = NULL;
  WplSite site = { 0 };

  if (!wpl_region_name_parse (name, &function, &site.first_line, &site.last_line))
    return NULL;
  site.function = function;
  site.region_id = text_or_null (self, key->region_id);
  if (site.region_id != NULL)
    site.file = text_or_null (self, find_string (self, args, WPL_REGION_ARG_FILE));
  return wpl_builder_add_site (self->builder, &site);
}

static guint32
add_label (WplJsonDialect *self, const Known *key, guint32 args)
{
  WplLabel label = { .name = wpl_strings_get (self->strings, key->name),
                     .category = wpl_strings_get (self->strings, key->category) };

  if (key->category != self->latest_category)
    {
      self->latest_category = key->category;
      self->latest_kind = kind_of_category (label.category);
    }
  label.kind = self->latest_kind;

  if (label.kind == WPL_KIND_KERNEL)
    label.kind = wpl_kind_of_kernel (label.name);
  else if (label.kind == WPL_KIND_OPERATOR &&
           g_str_has_prefix (label.name, "autograd::engine::evaluate_function"))
    label.kind = WPL_KIND_BACKWARD;
  else if (label.kind == WPL_KIND_PYTHON)
    label.site = python_site (self, label.name);
  else if (key->category == WPL_EMPTY_STRING && label.name[0] == '$')
    {
      label.site = jax_site (self, label.name);
      label.kind = label.site != NULL ? WPL_KIND_PYTHON : WPL_KIND_OTHER;
    }
  else if (label.kind == WPL_KIND_ANNOTATION || label.kind == WPL_KIND_GPU_ANNOTATION ||
           label.kind == WPL_KIND_REGION)
    label.site = region_site (self, label.name, key, args);

  if (label.kind == WPL_KIND_ANNOTATION && label.site != NULL)
    label.kind = WPL_KIND_REGION;
  return wpl_builder_add_label (self->builder, &label);
}

static G_GNUC_NO_INLINE guint32
find_or_add_label (WplJsonDialect *self, WplStringId name, WplStringId category, guint32 args)
{
  Known key = { name, category, WPL_EMPTY_STRING, 0 };
  const Known *known;
  FirstLabel *first;

  if (name >= self->first_labels->len)
    g_array_set_size (self->first_labels, name + 1);
  first = &g_array_index (self->first_labels, FirstLabel, name);

  /* Regions of different files can share a name. */
  if (category == self->region_category)
    key.region_id = find_string (self, args, WPL_REGION_ARG_ID);
  else if (first->label_plus_one == 0)
    {
      *first = (FirstLabel){ category, add_label (self, &key, args) + 1 };
      return first->label_plus_one - 1;
    }

  known = g_hash_table_lookup (self->other_labels, &key);
  if (known != NULL)
    return known->label;
  key.label = add_label (self, &key, args);
  g_hash_table_add (self->other_labels, g_memdup2 (&key, sizeof key));
  return key.label;
}

guint32
wpl_json_dialect_get_label (WplJsonDialect *self,
                            WplStringId name,
                            WplStringId category,
                            guint32 args)
{
  if (G_LIKELY (name < self->first_labels->len))
    {
      FirstLabel first = g_array_index (self->first_labels, FirstLabel, name);

      if (G_LIKELY (first.label_plus_one != 0 && first.category == category))
        return first.label_plus_one - 1;
    }
  return find_or_add_label (self, name, category, args);
}

WplFlowKind
wpl_json_dialect_get_flow_kind (WplJsonDialect *self, WplStringId category, WplStringId name)
{
  static const char *const launches[] = { "ac2g", "async_gpu", "async_cpu_to_gpu", "cuda_flow",
                                          NULL };
  static const char *const backwards[] = { "fwdbwd", "forward_backward", NULL };
  KnownFlow *known = &self->flows[category % FLOW_CACHE_SIZE];

  if (G_UNLIKELY (known->category != category))
    {
      const char *text;

      /* Kineto's oldest category is one that anybody might choose. */
      if (category == self->async_category)
        return name == self->launch_name ? WPL_FLOW_LAUNCH : WPL_FLOW_ARROW;

      text = wpl_strings_get (self->strings, category);
      known->category = category;
      known->kind = g_strv_contains (launches, text)    ? WPL_FLOW_LAUNCH
                    : g_strv_contains (backwards, text) ? WPL_FLOW_BACKWARD
                                                        : WPL_FLOW_ARROW;
    }
  return known->kind;
}

gboolean
wpl_json_dialect_is_extra (WplJsonDialect *self, WplStringId key)
{
  return *wpl_strings_get (self->strings, key) == '@';
}
