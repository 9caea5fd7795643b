test('project',
  executable('test-project', 'test-project.c', dependencies: [scratch_dep, format_deps]),
  suite: 'project',
  kwargs: test_options,
)
