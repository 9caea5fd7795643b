engine_sources += files(
  'tsl-example.c',
  'tsl-lettering.c',
  'tsl-mix.c',
  'tsl-patterns.c',
  'tsl-waveforms.c',
)
