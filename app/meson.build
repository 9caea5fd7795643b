subdir('decoder')
subdir('cli')
teasel_cli = executable('teasel-cli', cli_sources,
  dependencies: cli_deps,
  link_depends: decoder,
  install: true,
)

teasel = executable('teasel', 'tsl-main.c', 'tsl-application.c',
  dependencies: ui_dep,
  link_depends: [schemas, decoder],
  install: true,
)
