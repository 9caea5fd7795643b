# A sanitizer's own use of memory would swamp these.
foreach name : get_option('b_sanitize') == 'none' ? ['available', 'need'] : []
  test(name,
    executable('test-' + name, 'test-@0@.c'.format(name), 'tsl-cap.c',
      dependencies: [engine_support_dep, scratch_dep],
    ),
    suite: 'memory',
    kwargs: test_options,
  )
endforeach
