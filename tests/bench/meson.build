# The benchmark's own programs. load.py builds the simdjson peer, so that only it needs simdjson.
executable('bench-json-glib', 'bench-json-glib.c', dependencies: dependency('json-glib-1.0'))
executable('bench-cancel', 'bench-cancel.c', dependencies: io_dep)
