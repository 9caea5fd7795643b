bench_dep = declare_dependency(
  link_with: static_library('bench', 'tsl-bench.c', dependencies: engine_dep),
  include_directories: '.',
  dependencies: flaws_dep,
)
bench_options = {'timeout': 900, 'verbose': true}

foreach name : ['accuracy', 'sweep', 'solver', 'stop', 'instrument', 'rooms', 'volume', 'cubes']
  benchmark(name, executable('bench-' + name, 'bench-' + name + '.c', dependencies: bench_dep),
    kwargs: bench_options,
  )
endforeach

subdir('formats')
subdir('ui')
