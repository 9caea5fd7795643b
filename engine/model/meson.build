engine_sources += files(
  'tsl-arrangement.c',
  'tsl-class-sums.c',
  'tsl-copy.c',
  'tsl-estimate.c',
  'tsl-known-spectra.c',
  'tsl-model.c',
  'tsl-result.c',
)
