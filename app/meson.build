subdir('cli')
teasel_cli = executable('teasel-cli', cli_sources, dependencies: cli_deps, install: true)

teasel = executable('teasel', 'tsl-main.c', 'tsl-application.c',
  dependencies: ui_dep,
  link_depends: schemas,
  install: true,
)
