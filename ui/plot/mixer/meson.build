plot_sources += files(
  'tsl-mixture-pictures.c',
  'tsl-mixture-scatter.c',
  'tsl-mixture-scene.c',
)
