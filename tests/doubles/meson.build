# Test doubles for the NVIDIA driver and CUPTI. README.md says how to use them.

doubles_includes = include_directories('.', 'driver')
doubles_deps = [cuda_headers_dep, threads_dep, dl_dep]

# The doubles hold pointers into each other and check rules at exit, so dlclose must not unload them.
doubles_link_args = ['-Wl,-z,nodelete']

cupti_double_sources = files(
  'cupti/cupti-double-buffers.c',
  'cupti/cupti-double-gpu.c',
  'cupti/cupti-double-names.c',
  'cupti/cupti-double-records.c',
  'cupti/cupti-double-rules.c',
  'cupti/cupti-double-settings.c',
  'cupti/cupti-double-subscriber.c',
  'cupti/cupti-double-tracer.c',
)

# A folder for each library, so that a test can put exactly one on LD_LIBRARY_PATH.
subdir('driver')
subdir('cupti12')
subdir('cupti13')

double_workload = executable(
  'double-workload',
  'double-workload.c',
  include_directories: doubles_includes,
  dependencies: doubles_deps,
  link_with: cuda_double,
  # DT_RPATH, unlike DT_RUNPATH, wins over a real driver on LD_LIBRARY_PATH.
  link_args: ['-Wl,--disable-new-dtags'],
)

double_wrong_client = shared_module(
  'double-wrong-client',
  'double-wrong-client.c',
  dependencies: doubles_deps,
  gnu_symbol_visibility: 'hidden',
)
