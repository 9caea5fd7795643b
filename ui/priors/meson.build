ui_sources += files(
  'tsl-priors-page.c',
)
