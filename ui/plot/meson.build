plot_deps = [engine_dep, dependency('pangocairo', include_type: 'system')]
plot_sources = files(
  'tsl-axes.c',
  'tsl-canvas.c',
  'tsl-card.c',
  'tsl-colour-bar.c',
  'tsl-columns.c',
  'tsl-export.c',
  'tsl-histogram.c',
  'tsl-history.c',
  'tsl-lane.c',
  'tsl-layout.c',
  'tsl-navigation.c',
  'tsl-panel.c',
  'tsl-pictures.c',
  'tsl-pin.c',
  'tsl-plot-entries.c',
  'tsl-plot-histograms.c',
  'tsl-plot-laws.c',
  'tsl-plot-matrix.c',
  'tsl-plot-objective.c',
  'tsl-plot-scatter.c',
  'tsl-plot-scores.c',
  'tsl-plot-spectra.c',
  'tsl-plots.c',
  'tsl-points.c',
  'tsl-power.c',
  'tsl-readout.c',
  'tsl-rows.c',
  'tsl-scene-panel.c',
  'tsl-scene.c',
  'tsl-scree.c',
  'tsl-table.c',
  'tsl-theme.c',
  'tsl-tile.c',
)

subdir('compare')
subdir('explain')
subdir('figure')
subdir('mixer')
subdir('priors')

plot_dep = declare_dependency(
  link_with: static_library('teasel-plot', plot_sources,
    include_directories: ui_includes,
    dependencies: plot_deps,
    # Lets loops that clamp values become vector code.
    c_args: '-fno-trapping-math',
  ),
  include_directories: ui_includes,
  dependencies: plot_deps,
)
