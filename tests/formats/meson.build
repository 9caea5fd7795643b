scratch_dep = declare_dependency(
  link_with: static_library('scratch', 'tsl-scratch.c', dependencies: engine_dep),
  include_directories: '.',
  dependencies: engine_dep,
)

foreach name : ['npy', 'pictures', 'sound', 'table', 'tiff', 'write']
  test(name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [scratch_dep, format_deps]),
    suite: 'formats',
    kwargs: test_options,
  )
endforeach
