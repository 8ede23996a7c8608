#include "config.h"

#include "cli/wpl-cli.h"

#include <glib/gi18n.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "capture/wpl-installation.h"
#include "model/wpl-text.h"

#define NVIDIA_PROC "/proc/driver/nvidia"

/* The value of the first line of @path that starts with @key and a colon. */
static char *
read_field (const char *path, const char *key)
{
  g_autofree char *pattern = g_strdup_printf ("^%s\\s*:\\s*(.*)$", key);
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *text = NULL;

  return g_file_get_contents (path, &text, NULL, NULL) && g_regex_match (regex, text, 0, &match)
             ? g_match_info_fetch (match, 1)
             : NULL;
}

/* Takes @value. */
static void
append_line (GString *out, const char *title, char *value)
{
  g_autofree char *printable = wpl_text_printable (value != NULL ? value : _ ("unknown"), 0);

  g_string_append_printf (out, "%s: %s\n", title, printable);
  g_free (value);
}

static void
append_gpus (GString *out)
{
  g_autoptr (GDir) gpus = g_dir_open (NVIDIA_PROC "/gpus", 0, NULL);
  const char *address;

  append_line (out, _ ("NVIDIA driver"),
               wpl_machine_has_gpu_driver () ? read_field (NVIDIA_PROC "/version", "NVRM version")
                                             : g_strdup (_ ("none")));
  while (gpus != NULL && (address = g_dir_read_name (gpus)) != NULL)
    {
      g_autofree char *path = g_build_filename (NVIDIA_PROC "/gpus", address, "information", NULL);

      append_line (out, _ ("GPU"), read_field (path, "Model"));
    }
}

int
wpl_cli_print_specs (void)
{
  g_autoptr (GString) out = g_string_new ("Warpline: " WPL_VERSION "\n");
  struct utsname system;

  append_line (out, _ ("System"), g_get_os_info (G_OS_INFO_KEY_PRETTY_NAME));
  append_line (out, _ ("Kernel"),
               uname (&system) == 0 ? g_strjoin (" ", system.release, system.machine, NULL) : NULL);
  append_line (out, _ ("Processor"), read_field ("/proc/cpuinfo", "model name"));
  append_line (out, _ ("Cores"), g_strdup_printf ("%u", g_get_num_processors ()));
  append_line (out, _ ("Memory"),
               g_format_size_full ((guint64) sysconf (_SC_PHYS_PAGES) * sysconf (_SC_PAGESIZE),
                                   G_FORMAT_SIZE_IEC_UNITS));
  append_gpus (out);
  return wpl_cli_print (out);
}
