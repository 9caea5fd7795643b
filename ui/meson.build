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

ui_sources = []
ui_templates = []

ui_folders = [
  'common',
  'compare',
  'desktop',
  'document',
  'export',
  'input',
  'lessons',
  'mixer',
  'priors',
  'separate',
  'shell',
  'sources',
  'widgets',
]
foreach folder : ui_folders
  subdir(folder)
endforeach

template_entries = []
foreach template : ui_templates
  template_entries += '<file>@0@</file>'.format(import('fs').name(template))
endforeach
templates = configure_file(
  input: 'templates.gresource.xml.in',
  output: 'templates.gresource.xml',
  configuration: {'entries': '\n    '.join(template_entries)},
)

# Nothing refers to the resources by name, so only linking them whole keeps them.
ui_resources = static_library('teasel-resources',
  gnome.compile_resources('tsl-templates', templates,
    c_name: 'tsl_templates',
    source_dir: ui_folders,
  ),
  data_resources,
  dependencies: dependency('gio-2.0', include_type: 'system'),
  c_args: '-Wno-conversion',
)

ui_dep = declare_dependency(
  link_with: static_library('teasel-ui', ui_sources, dependencies: ui_deps),
  link_whole: ui_resources,
  dependencies: ui_deps,
)
