plot_sources += files(
  'tsl-formula.c',
)
