engine_sources += files(
  'tsl-causal-potts.c',
  'tsl-checks.c',
  'tsl-choose-classes.c',
  'tsl-memory-estimate.c',
  'tsl-multistart.c',
  'tsl-prior-selection.c',
  'tsl-resolve.c',
  'tsl-start-guess.c',
  'tsl-start.c',
  'tsl-underdetermined.c',
)
