# The files are copied into the build folder too, so that Warpline runs without being installed.
fs.copyfile('sitecustomize.py', install: true, install_dir: private_dir / 'python')
subdir('warpline_runtime')
