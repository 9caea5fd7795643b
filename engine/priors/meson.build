engine_sources += files(
  'tsl-filter-law.c',
  'tsl-label-prior.c',
  'tsl-law-setup.c',
  'tsl-patterns.c',
  'tsl-potential.c',
  'tsl-prior.c',
  'tsl-prior-draw.c',
  'tsl-specimen.c',
  'tsl-tie.c',
  'tsl-variance-law.c',
)
