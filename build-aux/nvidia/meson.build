# Finds NVIDIA's headers. Nothing is linked: the collector opens CUPTI inside the recorded program.

cuda_roots = []
if get_option('nvidia_headers') != ''
  cuda_roots += get_option('nvidia_headers')
else
  nvcc = find_program('nvcc', required: false)
  if nvcc.found()
    cuda_roots += fs.parent(fs.parent(nvcc.full_path())) / 'include'
  endif
  cuda_roots += [
    '/usr/local/cuda/include',
    '/opt/cuda/include',
    meson.project_source_root() / '.cache/nvidia/nvidia/cu13/include', # from ./dev
    '/usr/include',
  ]
endif

# Headers of different versions do not compile together, so all come from one place: the first that
# has both kinds, or else the first that has either.
cuda_args = []
have_cupti = false
have_nvtx = false
foreach root : get_option('nvidia').disabled() ? [] : cuda_roots
  args = []
  foreach folder : [root, root / '../extras/CUPTI/include']
    if fs.is_dir(folder) and folder != '/usr/include'
      args += '-isystem' + folder
    endif
  endforeach

  has_cupti = (fs.is_file(root / 'cupti_activity.h')
    or fs.is_file(root / '../extras/CUPTI/include/cupti_activity.h'))
  has_cupti = has_cupti and cc.has_type('CUpti_ActivityKernel9', # CUDA 12 or later
    prefix: '#include <cupti_activity.h>',
    args: args,
  )
  has_nvtx = fs.is_file(root / 'nvtx3/nvToolsExt.h')

  if (has_cupti and has_nvtx) or ((has_cupti or has_nvtx) and not (have_cupti or have_nvtx))
    cuda_args = args
    have_cupti = has_cupti
    have_nvtx = has_nvtx
  endif
  if have_cupti and have_nvtx
    message('NVIDIA headers:', root)
    break
  endif
endforeach

foreach lack : [[have_cupti, 'CUPTI', 'GPU work'], [have_nvtx, 'NVTX', 'NVTX ranges']]
  problem = ('The @0@ headers were not found, so this build will not record @1@. '
    + '"./dev build" fetches them, or set -Dnvidia_headers.').format(lack[1], lack[2])
  if not lack[0] and get_option('nvidia').enabled()
    error(problem)
  elif not lack[0]
    warning(problem)
  endif
endforeach

cuda_headers_dep = declare_dependency(compile_args: cuda_args)
