engine_sources += files(
  'tsl-class-start.c',
  'tsl-criterion.c',
  'tsl-fastica.c',
  'tsl-fit.c',
  'tsl-gibbs.c',
  'tsl-ica.c',
  'tsl-jmap.c',
  'tsl-label-prior.c',
  'tsl-parameter-step.c',
  'tsl-reading.c',
  'tsl-start.c',
  'tsl-vb.c',
)
