/* A peer: reads a trace, parses it into simdjson's DOM, and prints how many events it has. */

#include <cstdio>
#include <simdjson.h>

int
main (int argc, char **argv)
{
  simdjson::dom::parser parser;
  simdjson::dom::array events;

  if (argc != 2 || parser.load (argv[1])["traceEvents"].get (events))
    return 1;
  std::printf ("%zu\n", events.size ());
  return 0;
}
