test_trace_dep = declare_dependency(
  link_with: static_library('wpl-test-trace', 'wpl-test-trace.c', dependencies: model_dep),
  include_directories: '.',
  dependencies: model_dep,
)

foreach name : ['args', 'builder', 'find', 'large',  'selection', 'sort', 'strings', 'text', 'time']
  executable('test-' + name, 'test-@0@.c'.format(name),
    dependencies: [test_trace_dep, dependency('json-glib-1.0')],
  )
endforeach
