flaws_dep = declare_dependency(
  link_with: static_library('teasel-flaws', 'tsl-flaws.c', dependencies: engine_support_dep),
  include_directories: include_directories('.'),
  dependencies: engine_support_dep,
)

foreach name : ['cleaning', 'flaws', 'pages', 'sound-data', 'unaligned']
  test(name, executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [flaws_dep, scratch_dep]),
    suite: 'observation',
    kwargs: test_options,
  )
endforeach
