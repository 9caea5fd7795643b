# The engine starts this program to read FITS and MAT files.
decoder = executable('teasel-decode', 'tsl-decode-main.c',
  dependencies: engine_dep,
  install: true,
  install_dir: get_option('libexecdir'),
)
