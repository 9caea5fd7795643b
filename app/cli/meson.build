cli_sources = files('tsl-cli.c')
cli_deps = [engine_dep]
