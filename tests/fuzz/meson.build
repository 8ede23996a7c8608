fuzz_deps = [test_read_dep, analysis_dep]

executable('replay-json-reader', 'fuzz-json-reader.c', 'replay.c', dependencies: fuzz_deps)

# ./run sets up such a build.
if '-fsanitize=fuzzer-no-link' in get_option('c_args')
  executable('fuzz-json-reader', 'fuzz-json-reader.c',
    dependencies: fuzz_deps,
    link_args: '-fsanitize=fuzzer',
  )
endif
