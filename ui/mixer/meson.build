ui_sources += files(
  'tsl-arrow-view.c',
  'tsl-matrix-editor.c',
  'tsl-mixer-page.c',
  'tsl-mixing.c',
  'tsl-recipe-pane.c',
  'tsl-source-list.c',
)
ui_templates += files(
  'tsl-mixer-page.ui',
  'tsl-recipe-pane.ui',
)
