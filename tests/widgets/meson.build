executable('test-timeline', 'test-timeline.c', dependencies: [test_trace_dep, painter_dep])
