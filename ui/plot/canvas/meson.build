plot_sources += files(
  'tsl-canvas.c',
  'tsl-formula.c',
  'tsl-panel.c',
  'tsl-theme.c',
)
