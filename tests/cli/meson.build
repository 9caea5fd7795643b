run_cli = static_library('run-cli', 'tsl-run-cli.c',
  c_args: '-DTSL_CLI_PATH="@0@"'.format(teasel_cli.full_path()),
  dependencies: scratch_dep,
)

foreach name : ['cli', 'inputs', 'mix']
  test(name, executable('test-' + name, 'test-@0@.c'.format(name), link_with: run_cli, dependencies: [scratch_dep, format_deps]),
    depends: teasel_cli,
    suite: 'cli',
    kwargs: test_options,
  )
endforeach
