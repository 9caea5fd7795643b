engine_sources += files(
  'tsl-dependence.c',
  'tsl-halves.c',
  'tsl-referee.c',
  'tsl-structure.c',
  'tsl-traits.c',
)
