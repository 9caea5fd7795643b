engine_sources += files('tsl-assignment.c', 'tsl-scores.c')
