cuda_double = shared_library(
  'cuda',
  'cuda-double.c',
  soversion: '1',
  include_directories: doubles_includes,
  dependencies: doubles_deps,
  link_args: doubles_link_args,
  gnu_symbol_visibility: 'hidden',
)
