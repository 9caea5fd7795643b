engine_sources += files(
  'tsl-built-in.c',
  'tsl-echoes.c',
  'tsl-example.c',
  'tsl-lettering.c',
  'tsl-mix.c',
  'tsl-patterns.c',
  'tsl-recipe.c',
  'tsl-resample.c',
  'tsl-stock.c',
  'tsl-synthesis.c',
  'tsl-voice.c',
  'tsl-waveforms.c',
)
