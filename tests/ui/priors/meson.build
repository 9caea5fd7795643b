window_tests += {'priors-page': files('test-priors-page.c')}

test('specimens', executable('test-specimens', 'test-specimens.c', dependencies: plot_dep),
  kwargs: test_options,
)
