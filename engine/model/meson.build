engine_sources += files(
  'tsl-arrange-result.c',
  'tsl-arrangement.c',
  'tsl-class-sums.c',
  'tsl-copy.c',
  'tsl-estimate.c',
  'tsl-known-spectra.c',
  'tsl-match.c',
  'tsl-model.c',
  'tsl-observation.c',
  'tsl-plan.c',
  'tsl-result.c',
  'tsl-room.c',
)
