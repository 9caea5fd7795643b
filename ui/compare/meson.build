ui_sources += files(
  'tsl-compare-page.c',
  'tsl-line-up.c',
  'tsl-run-button.c',
  'tsl-run-set.c',
)
ui_templates += files(
  'tsl-compare-page.ui',
  'tsl-run-button.ui',
)
