subdir('collector')
subdir('python')

capture_lib = static_library('wpl-capture',
  'wpl-capture-options.c',
  'wpl-capture.c',
  'wpl-doctor.c',
  'wpl-installation.c',
  'wpl-launch.c',
  'wpl-process-tree.c',
  'wpl-recording-folder.c',
  dependencies: io_dep,
)
capture_dep = declare_dependency(link_with: capture_lib, dependencies: io_dep)
