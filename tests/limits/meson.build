executable('test-memory', 'test-memory.c', dependencies: io_dep)
