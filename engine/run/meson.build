engine_sources += files('tsl-checks.c', 'tsl-run.c', 'tsl-solver.c', 'tsl-worker.c')
