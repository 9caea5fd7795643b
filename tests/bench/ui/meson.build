benchmark('plots',
  executable('bench-plots', 'bench-plots.c', 'tsl-bench-inputs.c', dependencies: [bench_dep, plot_dep]),
  kwargs: bench_options,
)

benchmark('redraw',
  executable('bench-redraw', 'bench-redraw.c', 'tsl-bench-inputs.c', dependencies: [bench_dep, plot_dep]),
  kwargs: bench_options,
)

# Unlike the tests, these leave the renderer and the threads as a user has them.
foreach name : ['window', 'tour']
  benchmark(name,
    executable('bench-' + name, 'bench-@0@.c'.format(name), 'tsl-bench-inputs.c', 'tsl-stall-watch.c',
      dependencies: [bench_dep, fixture_dep],
    ),
    depends: schemas,
    env: {
      'GSETTINGS_BACKEND': 'memory',
      'GSETTINGS_SCHEMA_DIR': meson.project_build_root() / 'data',
    },
    kwargs: bench_options,
  )
endforeach
