ui_sources += files(
  'tsl-export-files.c',
  'tsl-export-menu.c',
  'tsl-exporter.c',
  'tsl-figure-dialog.c',
  'tsl-value-exporter.c',
)
ui_templates += files(
  'tsl-figure-dialog.ui',
)
