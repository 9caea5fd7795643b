window_tests += {'priors-page': files('test-priors-page.c')}

test('prior-samples', executable('test-prior-samples', 'test-prior-samples.c', dependencies: plot_dep),
  kwargs: test_options,
)
