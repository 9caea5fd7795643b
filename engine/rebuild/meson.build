engine_sources += files(
  'tsl-amounts.c',
  'tsl-classes.c',
  'tsl-ink.c',
  'tsl-mend.c',
  'tsl-page-ink.c',
  'tsl-rebuild.c',
  'tsl-strokes.c',
)
