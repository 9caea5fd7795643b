engine_sources += files(
  'tsl-cosine.c',
  'tsl-coupled-solve.c',
  'tsl-differences.c',
  'tsl-domain.c',
  'tsl-frequency.c',
  'tsl-time-frequency.c',
)
