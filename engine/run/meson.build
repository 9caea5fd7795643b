engine_sources += files(
  'tsl-replay.c',
  'tsl-result-cache.c',
  'tsl-run.c',
  'tsl-snapshot.c',
  'tsl-steer.c',
  'tsl-timeline.c',
  'tsl-worker.c',
)
