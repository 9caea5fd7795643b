engine_sources += files(
  'tsl-bins.c',
  'tsl-frames.c',
  'tsl-heard.c',
  'tsl-margins.c',
  'tsl-order.c',
  'tsl-paths.c',
  'tsl-room-fit.c',
  'tsl-room-survey.c',
  'tsl-scales.c',
)
