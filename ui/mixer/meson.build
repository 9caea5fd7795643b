ui_sources += files(
  'tsl-mixer-page.c',
)
