test('examples', executable('test-examples', 'test-examples.c', dependencies: engine_dep),
  kwargs: test_options,
)
