engine_sources += files(
  'tsl-compression.c',
  'tsl-dependence.c',
  'tsl-halves.c',
  'tsl-referee.c',
  'tsl-landscape.c',
  'tsl-projection-law.c',
  'tsl-structure.c',
  'tsl-traits.c',
)
