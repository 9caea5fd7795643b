ui_sources += files(
  'tsl-compare-page.c',
  'tsl-line-up.c',
  'tsl-run-editor.c',
  'tsl-run-set.c',
)
ui_templates += files(
  'tsl-compare-page.ui',
  'tsl-run-editor.ui',
)
