engine_sources += files(
  'tsl-export-classes.c',
  'tsl-export-dataset.c',
  'tsl-export-result.c',
  'tsl-folder.c',
  'tsl-settings-text.c',
)
