collector_sources = files('wpl-regions.c', 'wpl-sink-file.c', 'wpl-sink.c')
if have_nvtx
  collector_sources += files('wpl-nvtx.c')
endif
if have_cupti
  collector_sources += files('wpl-cupti-library.c', 'wpl-cupti-records.c', 'wpl-cupti.c')
else
  collector_sources += files('wpl-no-cupti.c')
endif

# It is loaded into other people's programs: libc only, nothing exported but its entry points, and
# never unloaded while their threads may still call it.
collector = shared_library('warpline-collector', collector_sources,
  include_directories: src_inc,
  dependencies: [cuda_headers_dep, threads_dep, dl_dep],
  gnu_symbol_visibility: 'hidden',
  link_args: '-Wl,-z,nodelete',
  install: true,
  install_dir: private_dir,
)
