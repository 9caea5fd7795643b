engine_support_dep = declare_dependency(
  link_with: static_library('teasel-engine-support', 'tsl-plain-sweep.c', 'tsl-problems.c',
    'tsl-scenes.c',
    dependencies: [engine_dep, wait_dep],
  ),
  include_directories: include_directories('.'),
  dependencies: [engine_dep, wait_dep],
)

foreach name : [
  'any-settings',
  'awkward',
  'brake',
  'criterion',
  'cubes',
  'explanation',
  'kernels',
  'labels',
  'many',
  'matrix',
  'plan',
  'priors',
  'reduction',
  'rooms',
  'run',
  'scores',
  'settings',
  'silhouette',
  'solver',
  'timeline',
  'uncertainty',
  'underdetermined',
  'volume',
]
  test(name, executable('test-' + name, 'test-' + name + '.c', dependencies: engine_support_dep),
    suite: 'engine',
    kwargs: test_options,
  )
endforeach

test('cancel',
  executable('test-cancel', 'test-cancel.c',
    dependencies: engine_support_dep,
    link_args: '-Wl,--wrap=g_cancellable_is_cancelled',
  ),
  suite: 'engine',
  kwargs: test_options,
)

# Many runs of the same code, so these start first, and the sanitizers leave them out.
foreach name : ['auto', 'census', 'coverage', 'geweke', 'noisy']
  test(name, executable('test-' + name, 'test-' + name + '.c', dependencies: engine_support_dep),
    suite: 'statistics',
    priority: 1,
    kwargs: test_options + {'timeout': 900},
  )
endforeach
