engine_sources += files(
  'tsl-prior.c',
  'tsl-setting-table.c',
  'tsl-settings.c',
)
