/* A peer: parses a trace into json-glib's tree, and prints how many events it has. */

#include <json-glib/json-glib.h>
#include <stdio.h>
#include <unistd.h>

int
main (int argc, char **argv)
{
  JsonParser *parser = json_parser_new_immutable ();
  JsonObject *root;

  if (argc != 2 || !json_parser_load_from_mapped_file (parser, argv[1], NULL))
    return 1;
  root = json_node_get_object (json_parser_get_root (parser));
  printf ("%u\n", json_array_get_length (json_object_get_array_member (root, "traceEvents")));

  /* Freeing the tree would take seconds, and is no part of loading. */
  fflush (stdout);
  _exit (0);
}
