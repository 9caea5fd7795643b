engine_sources += files(
  'tsl-ascent.c',
  'tsl-draws.c',
  'tsl-fastica.c',
  'tsl-fit.c',
  'tsl-gibbs.c',
  'tsl-gmm-parafac.c',
  'tsl-laplace.c',
)
