engine_sources += files('tsl-dataset.c')
