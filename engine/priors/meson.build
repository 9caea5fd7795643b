engine_sources += files(
  'tsl-dirichlet.c',
  'tsl-filter-law.c',
  'tsl-label-prior.c',
  'tsl-law-setup.c',
  'tsl-low-rank-spectrogram.c',
  'tsl-potential.c',
  'tsl-prior-draw.c',
  'tsl-prior-sample.c',
  'tsl-tie.c',
  'tsl-variance-law.c',
)
