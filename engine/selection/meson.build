engine_sources += files(
  'tsl-causal-potts.c',
  'tsl-choose-classes.c',
  'tsl-endmembers.c',
  'tsl-multistart.c',
  'tsl-plan.c',
  'tsl-prior-selection.c',
  'tsl-start.c',
  'tsl-trial.c',
  'tsl-underdetermined.c',
)
