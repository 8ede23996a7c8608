executable('test-json-reader', 'test-json-reader.c', dependencies: [test_trace_dep, io_dep])
