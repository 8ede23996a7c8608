foreach name : ['__init__', 'collector', 'compiler', 'hooks', 'main_script', 'plan', 'rewrite']
  fs.copyfile(name + '.py', install: true, install_dir: private_dir / 'python' / 'warpline_runtime')
endforeach
