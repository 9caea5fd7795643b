ui_sources += files(
  'tsl-knob-row.c',
  'tsl-priors-page.c',
  'tsl-sampler.c',
)
ui_templates += files(
  'tsl-knob-row.ui',
  'tsl-priors-page.ui',
)
