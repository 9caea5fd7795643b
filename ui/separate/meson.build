ui_sources += files(
  'tsl-part-bar.c',
  'tsl-plot-pane.c',
  'tsl-preset-row.c',
  'tsl-separate-page.c',
  'tsl-sidebar.c',
  'tsl-trials.c',
)
ui_templates += files(
  'tsl-part-bar.ui',
  'tsl-plot-pane.ui',
  'tsl-separate-page.ui',
  'tsl-sidebar.ui',
)
