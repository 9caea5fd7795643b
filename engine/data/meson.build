engine_sources += files(
  'tsl-channels.c',
  'tsl-cube.c',
  'tsl-dataset.c',
  'tsl-doubt.c',
  'tsl-factors.c',
  'tsl-grid.c',
  'tsl-line-filter.c',
  'tsl-otsu.c',
  'tsl-planes.c',
  'tsl-silence.c',
  'tsl-summary.c',
  'tsl-whitening.c',
)
