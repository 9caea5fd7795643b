test('plots', executable('test-plots', 'test-plots.c', dependencies: [plot_dep, wait_dep]),
  kwargs: test_options,
)
test('looks', executable('test-looks', 'test-looks.c', dependencies: plot_dep), kwargs: test_options)
test('posterior', executable('test-posterior', 'test-posterior.c', dependencies: plot_dep),
  kwargs: test_options,
)
