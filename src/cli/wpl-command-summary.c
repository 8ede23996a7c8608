#include "config.h"

#include "cli/wpl-cli.h"

#include <glib/gi18n.h>

#include "analysis/wpl-analysis.h"
#include "io/wpl-load.h"
#include "io/wpl-table-writer.h"
#include "model/wpl-parallel.h"

#define KERNELS_IN_JSON 50
#define ROWS_IN_MARKDOWN 10

static WplTable *
tabulate_warnings (WplTrace *trace)
{
  static const WplColumn columns[] = {
    { "cause", NULL, WPL_COLUMN_TEXT },
    { "count", NULL, WPL_COLUMN_COUNT },
    { "offset", NULL, WPL_COLUMN_COUNT },
    { "message", NULL, WPL_COLUMN_TEXT },
  };
  const WplWarnings *warnings = wpl_trace_get_warnings (trace);
  WplTable *table = wpl_table_new (columns, G_N_ELEMENTS (columns));

  for (WplWarningCause cause = 0; cause < WPL_N_WARNINGS; cause++)
    {
      g_autofree char *message = wpl_warnings_describe (warnings, cause);

      if (warnings->of[cause].count != 0)
        wpl_table_append (table, (WplCell[]){
                                     { .text = wpl_warning_cause_get_id (cause) },
                                     { .number = (gint64) warnings->of[cause].count },
                                     { .number = (gint64) warnings->of[cause].offset },
                                     { .text = message },
                                 });
    }
  return table;
}

static WplTable *
tabulate_notes (WplTrace *trace)
{
  static const WplColumn columns[] = {
    { "id", NULL, WPL_COLUMN_TEXT },
    { "message", NULL, WPL_COLUMN_TEXT },
  };
  WplTable *table = wpl_table_new (columns, G_N_ELEMENTS (columns));
  guint count;
  const WplEntry *notes = wpl_trace_get_notes (trace, &count);

  for (guint i = 0; i < count; i++)
    wpl_table_append (table, (WplCell[]){ { .text = notes[i].key }, { .text = notes[i].text } });
  return table;
}

static const struct
{
  const char *key;
  const char *title;
  WplTable *(*analyze) (WplTrace *trace);
  guint rows_in_json;
  guint rows_in_markdown; /* 0 for a list of the sentences in the last column */
} sections[] = {
  { "devices", N_ ("GPUs"), wpl_analyze_devices, G_MAXUINT, G_MAXUINT },
  { "top_kernels", N_ ("Top kernels"), wpl_analyze_kernels, KERNELS_IN_JSON, ROWS_IN_MARKDOWN },
  { "regions", N_ ("Regions and annotations"), wpl_analyze_regions, G_MAXUINT,
    2 * ROWS_IN_MARKDOWN },
  { "notes", N_ ("Notes"), tabulate_notes, G_MAXUINT, 0 },
  { "warnings", N_ ("Warnings"), tabulate_warnings, G_MAXUINT, 0 },
};

typedef struct
{
  WplTrace *trace;
  WplTable *tables[G_N_ELEMENTS (sections)];
} Summary;

static void
analyze_sections (gpointer data, guint32 first, guint32 end)
{
  Summary *summary = data;

  for (guint32 i = first; i < end; i++)
    summary->tables[i] = sections[i].analyze (summary->trace);
}

static void
write_json (WplTrace *trace, WplTable *const *tables, GString *out)
{
  g_autoptr (WplTable) totals = wpl_analyze_totals (trace);
  g_autoptr (WplTable) gpu = wpl_analyze_pooled_devices (trace);

  wpl_table_write_json_members (totals, 0, ",\n  ", g_string_append (out, "{\n  "));
  wpl_table_write_json_members (gpu, 0, ", ", g_string_append (out, ",\n  \"gpu\": {"));
  g_string_append_c (out, '}');

  for (guint i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      g_string_append_printf (out, ",\n  \"%s\": ", sections[i].key);
      wpl_table_write_json (tables[i], sections[i].rows_in_json, out);
    }
  g_string_append (out, "\n}\n");
}

static void
write_sentences (const WplTable *table, GString *out)
{
  guint n_columns;

  wpl_table_get_columns (table, &n_columns);
  for (guint row = 0; row < wpl_table_count_rows (table); row++)
    {
      g_autofree char *sentence =
          wpl_markdown_escape (wpl_table_get_row (table, row)[n_columns - 1].text, 0);

      g_string_append_printf (out, "- %s\n", sentence);
    }
}

static void
write_markdown (WplTrace *trace, WplTable *const *tables, GString *out)
{
  g_autoptr (WplTable) totals = wpl_analyze_totals (trace);
  g_autofree char *name = wpl_markdown_escape (wpl_trace_get_name (trace), 0);

  g_string_append_printf (out, "# %s\n\n", name);
  wpl_table_write_markdown (totals, 1, out);

  for (guint i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      const WplTable *table = tables[i];

      if (wpl_table_count_rows (table) == 0)
        continue;
      g_string_append_printf (out, "\n## %s\n\n", _ (sections[i].title));
      if (sections[i].rows_in_markdown == 0)
        write_sentences (table, out);
      else
        wpl_table_write_markdown (table, sections[i].rows_in_markdown, out);
    }
}

int
wpl_command_summary (GStrv words)
{
  gboolean as_json = FALSE;
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Print JSON, with times in nanoseconds"),
      NULL },
    { NULL },
  };
  g_autoptr (GOptionContext) context = g_option_context_new (N_ ("TRACE"));
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (WplTrace) trace = NULL;
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) rest = NULL;
  Summary summary;

  g_option_context_set_summary (
      context,
      N_ ("Print the figures of a trace or recording as Markdown. “-” reads standard input."));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  rest = wpl_cli_parse (context, words);
  if (rest == NULL)
    return WPL_EXIT_USAGE;
  if (g_strv_length (rest) != 1)
    return wpl_cli_fail_usage (_ ("Name one trace"));

  trace = wpl_load (rest[0], NULL, NULL, &error);
  if (trace == NULL)
    return wpl_cli_fail (error);

  summary.trace = trace;
  wpl_parallel_for (G_N_ELEMENTS (sections), 1, analyze_sections, &summary, NULL);
  (as_json ? write_json : write_markdown) (trace, summary.tables, out);
  for (guint i = 0; i < G_N_ELEMENTS (sections); i++)
    wpl_table_free (summary.tables[i]);
  return wpl_cli_print (out);
}
