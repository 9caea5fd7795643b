json_dep = dependency('json-glib-1.0', include_type: 'system')

cli_sources = files(
  'tsl-cli-info.c',
  'tsl-cli-input.c',
  'tsl-cli-interrupt.c',
  'tsl-cli-json.c',
  'tsl-cli-progress.c',
  'tsl-cli-separate.c',
  'tsl-cli-settings.c',
  'tsl-cli-summary.c',
  'tsl-cli.c',
)
cli_deps = [engine_dep, json_dep]
