project('warpline', 'c',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
fs = import('fs')
i18n = import('i18n')

app_id = 'io.github.warpline.Warpline'
private_dir = get_option('libdir') / 'warpline'

add_project_arguments(
  '-D_GNU_SOURCE',
  cc.get_supported_arguments(
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wundef',
    '-Wvla',
    '-Wno-format-nonliteral', # translated formats; msgfmt checks those
    '-Wno-missing-field-initializers',
    '-Wno-unused-parameter',
  ),
  language: 'c',
)

threads_dep = dependency('threads')
dl_dep = cc.find_library('dl', required: false)
subdir('build-aux/nvidia')

# The programs find their files relative to themselves, so an installation can be moved.
relative_paths = {}
foreach name, ends : {
  'WPL_BIN_TO_PRIVATE_DIR': [get_option('bindir'), private_dir],
  'WPL_PRIVATE_TO_LOCALE_DIR': [private_dir, get_option('localedir')],
}
  relative_paths += {
    name: run_command('realpath', '--canonicalize-missing', '--no-symlinks',
      '--relative-to', get_option('prefix') / ends[0], get_option('prefix') / ends[1],
      check: true,
    ).stdout().strip(),
  }
endforeach

config = configuration_data()
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('WPL_APP_ID', app_id)
config.set_quoted('WPL_VERSION', meson.project_version())
config.set10('WPL_HAVE_CUPTI', have_cupti)
config.set10('WPL_HAVE_NVTX', have_nvtx)
foreach name, path : relative_paths
  config.set_quoted(name, path)
endforeach
configure_file(output: 'config.h', configuration: config)

src_inc = include_directories('.', 'src')
base_dep = declare_dependency(
  include_directories: src_inc,
  compile_args: [
    '-DG_LOG_DOMAIN="Warpline"',
    '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
    '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  ],
  dependencies: [dependency('gio-2.0', version: '>= 2.74'), cc.find_library('m')],
)

# Each layer links only the ones before it; tests/test_layers.py checks the includes too.
subdir('src/model')
subdir('src/io')
subdir('src/analysis')
subdir('src/capture')
subdir('src/cli')

toolkit_deps = [
  dependency('gtk4', version: '>= 4.8', required: get_option('app')),
  dependency('libadwaita-1', version: '>= 1.2', required: get_option('app')),
  dependency('gtksourceview-5', version: '>= 5.6', required: get_option('app')),
]
have_app = toolkit_deps[0].found() and toolkit_deps[1].found() and toolkit_deps[2].found()
if have_app
  # Holding the API at Debian 12's keeps newer calls out, and later deprecations quiet.
  toolkit_dep = declare_dependency(
    dependencies: toolkit_deps,
    compile_args: [
      '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
      '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
      '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
      '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
    ],
  )
  subdir('data')
  subdir('src/widgets')
  subdir('src/app')
endif

subdir('po')

if get_option('tests')
  subdir('tests')
endif

summary(
  {
    'NVTX ranges': have_nvtx,
    'CUPTI (kernels, copies and API calls)': have_cupti,
  },
  section: 'Recording',
  bool_yn: true,
)
