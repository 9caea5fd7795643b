plot_deps = [engine_dep, dependency('pangocairo', include_type: 'system')]
plot_sources = []

subdir('canvas')
subdir('scene')
subdir('charts')
subdir('pictures')
subdir('bayes')
subdir('compare')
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
