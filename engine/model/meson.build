engine_sources += files('tsl-settings.c')
