ui_sources += files(
  'tsl-compare-page.c',
)
