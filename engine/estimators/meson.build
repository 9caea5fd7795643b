engine_sources += files(
  'tsl-ascent.c',
  'tsl-direct.c',
  'tsl-draws.c',
  'tsl-fit.c',
  'tsl-gibbs.c',
  'tsl-laplace.c',
)
