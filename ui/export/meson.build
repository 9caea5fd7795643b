ui_sources += files(
  'tsl-export-menu.c',
  'tsl-exporter.c',
  'tsl-value-exporter.c',
)
