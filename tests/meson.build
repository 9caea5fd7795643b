test_env = environment({
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'LC_ALL': 'C.UTF-8',
  # Tests run side by side, and threads that spin would starve each other.
  'OMP_WAIT_POLICY': 'passive',
})
test_options = {'env': test_env, 'protocol': 'tap', 'timeout': 300}

excuse_dep = declare_dependency(sources: files('tsl-excuse.c'), include_directories: '.')

subdir('engine')
subdir('examples')
subdir('formats')
subdir('memory')
subdir('prepare')
subdir('project')
subdir('threads')
subdir('cli')
subdir('desktop')
subdir('ui')
subdir('bench')
subdir('fuzz')
