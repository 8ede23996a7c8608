analysis_lib = static_library('wpl-analysis',
  'wpl-attribution.c',
  'wpl-devices.c',
  'wpl-kernels.c',
  'wpl-regions.c',
  'wpl-totals.c',
  dependencies: model_dep,
)
analysis_dep = declare_dependency(link_with: analysis_lib, dependencies: model_dep)
