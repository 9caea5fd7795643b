plot_sources += files(
  'tsl-prior-formulas.c',
  'tsl-prior-laws.c',
  'tsl-prior-panels.c',
  'tsl-prior-samples.c',
)
