plot_sources += files(
  'tsl-model-text.c',
  'tsl-plot-draws.c',
  'tsl-plot-model.c',
  'tsl-plot-posterior.c',
  'tsl-relief.c',
)
