cupti12_double = shared_library(
  'cupti',
  cupti_double_sources,
  soversion: '12',
  c_args: ['-DCUPTI_DOUBLE_MAJOR=12'],
  include_directories: doubles_includes,
  dependencies: doubles_deps,
  link_args: doubles_link_args,
  gnu_symbol_visibility: 'hidden',
)
