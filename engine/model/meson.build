engine_sources += files(
  'tsl-arrangement.c',
  'tsl-class-sums.c',
  'tsl-estimate.c',
  'tsl-model.c',
  'tsl-result.c',
  'tsl-setting-table.c',
  'tsl-settings.c',
)
