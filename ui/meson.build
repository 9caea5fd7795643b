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

subdir('common')
subdir('compare')
subdir('desktop')
subdir('document')
subdir('export')
subdir('input')
subdir('lessons')
subdir('mixer')
subdir('priors')
subdir('separate')
subdir('shell')
subdir('sources')

template_entries = []
foreach template : ui_templates
  template_entries += '<file alias="@0@">@1@</file>'.format(import('fs').name(template), template)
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
    source_dir: meson.project_source_root(),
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
