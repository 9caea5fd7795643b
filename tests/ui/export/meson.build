test('figures',
  executable('test-figures', 'test-figures.c', dependencies: [plot_dep, scratch_dep]),
  kwargs: test_options,
)
window_tests += {'export': files('test-export.c')}
