plot_sources += files(
  'tsl-formula.c',
  'tsl-prior-formulas.c',
  'tsl-prior-laws.c',
  'tsl-prior-panels.c',
  'tsl-prior-samples.c',
)
