benchmark('sweep', executable('bench-sweep', 'bench-sweep.c', dependencies: engine_support_dep),
  timeout: 300,
  verbose: true,
)

subdir('formats')
subdir('ui')
