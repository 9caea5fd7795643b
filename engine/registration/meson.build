engine_sources += files(
  'tsl-blocks.c',
  'tsl-edge-search.c',
  'tsl-pyramid.c',
  'tsl-register.c',
)
