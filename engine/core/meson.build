engine_sources += files('tsl-error.c', 'tsl-matrix.c', 'tsl-memory.c', 'tsl-palette.c', 'tsl-parallel.c')
