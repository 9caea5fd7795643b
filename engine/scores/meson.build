engine_sources += files(
  'tsl-scores.c',
)
