engine_sources += files(
  'tsl-checks.c',
  'tsl-choose-classes.c',
  'tsl-choose-hop.c',
  'tsl-line-count.c',
  'tsl-memory-estimate.c',
  'tsl-multistart.c',
  'tsl-prior-selection.c',
  'tsl-resolve.c',
  'tsl-source-count.c',
  'tsl-start-guess.c',
  'tsl-start.c',
  'tsl-underdetermined.c',
)
