scratch_dep = declare_dependency(
  link_with: static_library('scratch', 'tsl-scratch.c', dependencies: engine_dep),
  include_directories: '.',
  dependencies: engine_dep,
)

format_tests = [
  'containers',
  'edf', 'envi', 'export', 'instruments',
  'kill',
  'nifti', 'npy', 'number', 'options', 'photographs',
  'pictures', 'real',
  'recordings', 'sound',
  'table', 'tiff',
  'tiff-meaning', 'write',
]
if fits_dep.found()
  format_tests += 'fits'
endif
if mat_dep.found()
  format_tests += ['eeglab', 'mat']
endif

foreach name : format_tests
  test(name,
    executable('test-' + name, 'test-@0@.c'.format(name),
      dependencies: [scratch_dep, engine_support_dep, format_deps],
    ),
    depends: decoder,
    suite: 'formats',
    kwargs: test_options,
  )
endforeach
