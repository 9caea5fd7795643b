cli_sources = files(
  'tsl-cli-figure.c',
  'tsl-cli-info.c',
  'tsl-cli-input.c',
  'tsl-cli-interrupt.c',
  'tsl-cli-mix.c',
  'tsl-cli-output.c',
  'tsl-cli-progress.c',
  'tsl-cli-project.c',
  'tsl-cli-scores.c',
  'tsl-cli-separate.c',
  'tsl-cli-settings.c',
  'tsl-cli-solve.c',
  'tsl-cli.c',
)

# The loader looks for each symbol in one library after another, and OpenBLAS asks for 12,000 of its
# own. Naming it early saves a third of the start-up. GSL stays before it; see engine/meson.build.
cli_deps = [
  dependency('gsl', include_type: 'system'),
  cc.find_library('openblas', required: false),
  cc.find_library('c'),
  plot_dep,
]
