# The JSON parser's hot loop is built once for each instruction set, and chosen at run time.
parse_variants = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
  parse_variants += {'avx2': ['-DWPL_VECTOR_AVX2', '-mavx2', '-mbmi', '-mbmi2']}
elif host_machine.cpu_family() == 'aarch64'
  parse_variants += {'neon': ['-DWPL_VECTOR_NEON']}
endif

parse_libs = []
foreach name, c_args : parse_variants
  parse_libs += static_library('wpl-json-parse-' + name, 'json/wpl-json-parse.c',
    c_args: c_args,
    dependencies: model_dep,
  )
endforeach

io_deps = [
  model_dep,
  dependency('gio-unix-2.0'),
  dependency('json-glib-1.0', version: '>= 1.6'),
]

io_lib = static_library('wpl-io',
  'json/wpl-json-dialect.c',
  'json/wpl-json-document.c',
  'json/wpl-json-event.c',
  'json/wpl-json-events.c',
  'json/wpl-json-import.c',
  'json/wpl-json-mend.c',
  'json/wpl-json-orphans.c',
  'json/wpl-json-output.c',
  'json/wpl-json-owners.c',
  'json/wpl-json-pairs.c',
  'json/wpl-json-parser.c',
  'json/wpl-json-plan.c',
  'json/wpl-json-reader.c',
  'json/wpl-json-samples.c',
  'json/wpl-json-stacks.c',
  'json/wpl-json-text.c',
  'json/wpl-json-threads.c',
  'json/wpl-json-token.c',
  'json/wpl-json-tracks.c',
  'json/wpl-json-write-flows.c',
  'json/wpl-json-write-tracks.c',
  'json/wpl-json-writer.c',
  'recording/wpl-events-file.c',
  'recording/wpl-manifest.c',
  'recording/wpl-recording-gpu.c',
  'recording/wpl-recording-notes.c',
  'recording/wpl-recording-ranges.c',
  'recording/wpl-recording-reader.c',
  'regions/wpl-python-lines.c',
  'regions/wpl-python-source.c',
  'regions/wpl-region-config.c',
  'regions/wpl-region-entry.c',
  'regions/wpl-region-target.c',
  'regions/wpl-region.c',
  'wpl-json-tree.c',
  'wpl-load.c',
  'wpl-memory-limit.c',
  'wpl-path.c',
  'wpl-pipeline.c',
  'wpl-region-name.c',
  'wpl-sink.c',
  'wpl-source-gzip.c',
  'wpl-source-wide.c',
  'wpl-source-zstd.c',
  'wpl-source.c',
  'wpl-table-writer.c',
  link_whole: parse_libs,
  dependencies: [
    io_deps,
    dependency('libisal', version: '>= 2.30'),
    dependency('libzstd', version: '>= 1.4'),
    cc.find_library('stdc++'), # for its demangler
  ],
)
io_dep = declare_dependency(link_with: io_lib, dependencies: io_deps)
