test_read_dep = declare_dependency(
  link_with: static_library('wpl-test-read', 'wpl-test-read.c',
    dependencies: [test_trace_dep, io_dep],
  ),
  include_directories: '.',
  dependencies: [test_trace_dep, io_dep],
)

foreach name : ['damage', 'dialects', 'reader', 'repairs']
  executable('test-json-' + name, 'test-json-@0@.c'.format(name),
    c_args: '-DDIALECTS_DIR="@0@"'.format(meson.project_source_root() / 'tests/fixtures/dialects'),
    dependencies: [test_read_dep, dependency('libzstd')],
  )
endforeach
executable('test-json-writer', 'test-json-writer.c', dependencies: [test_trace_dep, io_dep])
