foreach name : ['ink', 'prepare', 'rebuild', 'spectra']
  test(name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: scratch_dep),
    suite: 'prepare',
    kwargs: test_options,
  )
endforeach
