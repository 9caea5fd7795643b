engine_sources += files(
  'tsl-apply.c',
  'tsl-checks.c',
  'tsl-maps.c',
  'tsl-memory-estimate.c',
  'tsl-solver-result.c',
  'tsl-solver.c',
  'tsl-warnings.c',
)
