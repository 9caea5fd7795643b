benchmark('formats',
  executable('bench-formats', 'bench-formats.c', 'tsl-foreign.c',
    dependencies: [bench_dep, scratch_dep, format_deps],
  ),
  depends: decoder,
  kwargs: bench_options,
)
