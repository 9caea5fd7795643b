engine_sources += files(
  'tsl-explanation.c',
  'tsl-joint-labels.c',
  'tsl-mean-field-sweep.c',
  'tsl-mean-field.c',
  'tsl-noiseless-ica.c',
  'tsl-non-negative.c',
  'tsl-route.c',
  'tsl-shared-labels.c',
  'tsl-site-variances.c',
  'tsl-textbook.c',
)
