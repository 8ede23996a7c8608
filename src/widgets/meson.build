# What draws with Cairo alone is a library of its own, so that it is tested without a display.
painter_deps = [model_dep, dependency('pangocairo')]
painter_lib = static_library('wpl-painter',
  'wpl-bars.c',
  'wpl-painter-counter.c',
  'wpl-painter-lanes.c',
  'wpl-painter.c',
  'wpl-palette.c',
  'wpl-rows.c',
  'wpl-ruler.c',
  'wpl-slice-title.c',
  'wpl-text-cache.c',
  dependencies: painter_deps,
)
painter_dep = declare_dependency(link_with: painter_lib, dependencies: painter_deps)

widgets_deps = [painter_dep, toolkit_dep]
widgets_lib = static_library('wpl-widgets',
  'wpl-banner.c',
  'wpl-canvas.c',
  'wpl-code-buffer.c',
  'wpl-details.c',
  'wpl-fact-list.c',
  'wpl-region-gutter.c',
  'wpl-remarks.c',
  'wpl-timeline-input.c',
  'wpl-timeline.c',
  dependencies: widgets_deps,
)
widgets_dep = declare_dependency(link_with: widgets_lib, dependencies: widgets_deps)
