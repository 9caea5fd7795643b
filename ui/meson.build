ui_includes = include_directories('.')

subdir('plot')

ui_deps = [
  plot_dep,
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
  declare_dependency(compile_args: [
    '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
    '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
    '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
    '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  ]),
]

ui_sources = files(
  'tsl-activity.c',
  'tsl-channel-list.c',
  'tsl-choice-list.c',
  'tsl-data-panel.c',
  'tsl-describe.c',
  'tsl-dialogs.c',
  'tsl-document.c',
  'tsl-export-menu.c',
  'tsl-exporter.c',
  'tsl-gallery.c',
  'tsl-inputs.c',
  'tsl-keeper.c',
  'tsl-listen-button.c',
  'tsl-open.c',
  'tsl-opener.c',
  'tsl-option-row.c',
  'tsl-outcome.c',
  'tsl-picture-area.c',
  'tsl-plot-pane.c',
  'tsl-presenter.c',
  'tsl-review-page.c',
  'tsl-run-bar.c',
  'tsl-scene-view.c',
  'tsl-scree-view.c',
  'tsl-separate-page.c',
  'tsl-setting-row.c',
  'tsl-sidebar.c',
  'tsl-source-card.c',
  'tsl-sources-page.c',
  'tsl-trials.c',
  'tsl-value-control.c',
  'tsl-value-exporter.c',
  'tsl-widgets.c',
  'tsl-window.c',
)

sound_dep = dependency('libpulse-simple', include_type: 'system', required: get_option('sound'))
ui_deps += sound_dep
ui_sources += files(sound_dep.found() ? 'tsl-speaker-pulse.c' : 'tsl-speaker-none.c')

# Nothing refers to the resources by name, so only linking them whole keeps them.
ui_resources = static_library('teasel-resources',
  gnome.compile_resources('tsl-templates', 'templates.gresource.xml', c_name: 'tsl_templates'),
  data_resources,
  dependencies: dependency('gio-2.0', include_type: 'system'),
  c_args: '-Wno-conversion',
)

ui_dep = declare_dependency(
  link_with: static_library('teasel-ui', ui_sources, dependencies: ui_deps),
  link_whole: ui_resources,
  dependencies: ui_deps,
)
