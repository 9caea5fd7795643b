engine_sources += files('tsl-error.c', 'tsl-palette.c')
