executable('dump-trace', 'dump-trace.c', dependencies: io_dep)
executable('test-engine', 'test-engine.c', dependencies: capture_dep)

if have_nvtx
  nvtx_deps = [cuda_headers_dep, threads_dep, dl_dep]
  nvtx_module = shared_library('nvtx-module', 'nvtx-module.c', dependencies: nvtx_deps)
  executable('nvtx-program', 'nvtx-program.c', dependencies: nvtx_deps, link_with: nvtx_module)
endif
