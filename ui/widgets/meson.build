ui_sources += files(
  'tsl-brush-bar.c',
  'tsl-brush.c',
  'tsl-choice-list.c',
  'tsl-class-editor.c',
  'tsl-display-menu.c',
  'tsl-listen-button.c',
  'tsl-picture-area-gestures.c',
  'tsl-picture-area-keys.c',
  'tsl-picture-area.c',
  'tsl-rows-menu.c',
  'tsl-run-bar.c',
  'tsl-setting-row.c',
  'tsl-slice-bar.c',
  'tsl-tool-chooser.c',
  'tsl-tools.c',
  'tsl-value-control.c',
  'tsl-verdict-bar.c',
  'tsl-view-bar.c',
)
ui_templates += files(
  'tsl-choice-list.ui',
  'tsl-display-menu.ui',
  'tsl-listen-button.ui',
  'tsl-picture-area.ui',
  'tsl-run-bar.ui',
  'tsl-setting-row.ui',
  'tsl-value-control.ui',
  'tsl-verdict-bar.ui',
)

sound_dep = dependency('libpulse-simple', include_type: 'system', required: get_option('sound'))
ui_deps += sound_dep
ui_sources += files(sound_dep.found() ? 'tsl-speaker-pulse.c' : 'tsl-speaker-none.c')
