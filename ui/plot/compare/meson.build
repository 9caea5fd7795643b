plot_sources += files(
  'tsl-compare-layout.c',
  'tsl-compare-pictures.c',
  'tsl-compare-posterior.c',
  'tsl-compare-scores.c',
  'tsl-comparison.c',
  'tsl-run-title.c',
)
