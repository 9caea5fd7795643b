ui_sources += files(
  'tsl-batch-dialog.c',
  'tsl-batch-job.c',
  'tsl-export-files.c',
  'tsl-export-menu.c',
  'tsl-exporter.c',
  'tsl-figure-dialog.c',
  'tsl-value-exporter.c',
)
ui_templates += files(
  'tsl-batch-dialog.ui',
  'tsl-figure-dialog.ui',
)
