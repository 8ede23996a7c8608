/* Runs the fuzz target on the files named, without libFuzzer. */

#include <glib.h>

#include "fuzz-json-reader.h"

int
main (int argc, char **argv)
{
  for (int i = 1; i < argc; i++)
    {
      g_autoptr (GError) error = NULL;
      g_autofree char *data = NULL;
      gsize size = 0;

      g_file_get_contents (argv[i], &data, &size, &error);
      g_assert_no_error (error);
      LLVMFuzzerTestOneInput ((const uint8_t *) data, size);
      g_print ("%s\n", argv[i]);
    }
  return 0;
}
