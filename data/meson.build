resources = import('gnome').compile_resources('wpl-resources', 'warpline.gresource.xml', c_name: 'wpl')

install_data('icons' / app_id + '.svg',
  install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps',
)
