test('figures',
  executable('test-figures', 'test-figures.c',
    dependencies: [plot_dep, scratch_dep, dependency('gdk-pixbuf-2.0', include_type: 'system')],
  ),
  kwargs: test_options,
)
window_tests += {'export': files('test-export.c')}
