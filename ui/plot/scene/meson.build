plot_sources += files(
  'tsl-axes.c',
  'tsl-colour-bar.c',
  'tsl-histogram.c',
  'tsl-plot.c',
  'tsl-points.c',
  'tsl-rows.c',
  'tsl-scene-panel.c',
  'tsl-scene.c',
  'tsl-stages.c',
  'tsl-table.c',
)
