engine_sources += files(
  'tsl-arrangement.c',
  'tsl-class-table.c',
  'tsl-estimate.c',
  'tsl-label-field.c',
  'tsl-model.c',
  'tsl-result.c',
  'tsl-settings.c',
)
