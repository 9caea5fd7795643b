subdir('cli')
teasel_cli = executable('teasel-cli', cli_sources, dependencies: cli_deps, install: true)
