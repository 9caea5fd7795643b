engine_sources += files(
  'tsl-filter.c',
  'tsl-preparation.c',
  'tsl-prepare.c',
  'tsl-read-painting.c',
  'tsl-spectra.c',
  'tsl-suggest.c',
  'tsl-whole.c',
)
