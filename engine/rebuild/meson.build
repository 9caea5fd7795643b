engine_sources += files(
  'tsl-gaps.c',
  'tsl-ink.c',
  'tsl-rebuild.c',
)
