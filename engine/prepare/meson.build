engine_sources += files(
  'tsl-copy.c',
  'tsl-filter.c',
  'tsl-gaps.c',
  'tsl-ink.c',
  'tsl-preparation.c',
  'tsl-prepare.c',
  'tsl-rebuild.c',
  'tsl-spectra.c',
  'tsl-whole.c',
)
