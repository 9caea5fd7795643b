plot_sources += files(
  'tsl-card.c',
  'tsl-flag-marks.c',
  'tsl-lane.c',
  'tsl-layout.c',
  'tsl-navigation.c',
  'tsl-overlays.c',
  'tsl-pictures.c',
  'tsl-pin.c',
  'tsl-readout.c',
  'tsl-tile.c',
  'tsl-tone-plot.c',
)
