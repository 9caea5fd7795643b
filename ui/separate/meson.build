ui_sources += files(
  'tsl-choice-list.c',
  'tsl-listen-button.c',
  'tsl-part-bar.c',
  'tsl-picture-area.c',
  'tsl-plot-pane.c',
  'tsl-run-bar.c',
  'tsl-separate-page.c',
  'tsl-setting-row.c',
  'tsl-sidebar.c',
  'tsl-trials.c',
  'tsl-value-control.c',
)
ui_templates += files(
  'tsl-choice-list.ui',
  'tsl-listen-button.ui',
  'tsl-part-bar.ui',
  'tsl-picture-area.ui',
  'tsl-plot-pane.ui',
  'tsl-run-bar.ui',
  'tsl-separate-page.ui',
  'tsl-setting-row.ui',
  'tsl-sidebar.ui',
  'tsl-value-control.ui',
)

sound_dep = dependency('libpulse-simple', include_type: 'system', required: get_option('sound'))
ui_deps += sound_dep
ui_sources += files(sound_dep.found() ? 'tsl-speaker-pulse.c' : 'tsl-speaker-none.c')
