test('cli',
  executable('test-cli', 'test-cli.c',
    c_args: '-DTSL_CLI_PATH="@0@"'.format(teasel_cli.full_path()),
    dependencies: scratch_dep,
  ),
  depends: teasel_cli,
  suite: 'cli',
  kwargs: test_options,
)
