ui_sources += files(
  'tsl-bayes-controls.c',
  'tsl-microphone-button.c',
  'tsl-part-bar.c',
  'tsl-plot-pane.c',
  'tsl-plot-section.c',
  'tsl-preset-row.c',
  'tsl-scatter-menu.c',
  'tsl-separate-page.c',
  'tsl-sidebar.c',
  'tsl-steering.c',
  'tsl-trials.c',
)
ui_templates += files(
  'tsl-part-bar.ui',
  'tsl-plot-pane.ui',
  'tsl-scatter-menu.ui',
  'tsl-separate-page.ui',
  'tsl-sidebar.ui',
)
