test('project',
  executable('test-project', 'test-project.c', dependencies: [scratch_dep, format_deps]),
  suite: 'project',
  kwargs: test_options,
)
test('recipes', executable('test-recipes', 'test-recipes.c', dependencies: scratch_dep),
  suite: 'project',
  kwargs: test_options,
)
