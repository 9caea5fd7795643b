engine_sources += files(
  'tsl-estimator-table.c',
  'tsl-given-mixing.c',
  'tsl-painting.c',
  'tsl-presets.c',
  'tsl-prior-table.c',
  'tsl-prior.c',
  'tsl-remedy.c',
  'tsl-setting-table.c',
  'tsl-settings.c',
)
