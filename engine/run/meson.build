engine_sources += files(
  'tsl-apply.c',
  'tsl-checks.c',
  'tsl-maps.c',
  'tsl-plan.c',
  'tsl-recent.c',
  'tsl-replay.c',
  'tsl-run.c',
  'tsl-snapshot.c',
  'tsl-solver.c',
  'tsl-timeline.c',
  'tsl-warnings.c',
  'tsl-worker.c',
)
