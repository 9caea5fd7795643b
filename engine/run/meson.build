engine_sources += files(
  'tsl-apply.c',
  'tsl-checks.c',
  'tsl-maps.c',
  'tsl-plan.c',
  'tsl-run.c',
  'tsl-solver.c',
  'tsl-warnings.c',
  'tsl-worker.c',
)
