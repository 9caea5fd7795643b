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
cli_deps = [plot_dep]
