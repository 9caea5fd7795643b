engine_sources += files(
  'tsl-causal-potts.c',
  'tsl-choose-classes.c',
  'tsl-class-start.c',
  'tsl-contest.c',
  'tsl-extremes.c',
  'tsl-judge.c',
  'tsl-known-spectra.c',
  'tsl-lines.c',
  'tsl-start.c',
  'tsl-trial.c',
  'tsl-underdetermined.c',
)
