test_env = environment({
  'GDK_BACKEND': 'x11', # GTK would prefer the desktop's Wayland session to Xvfb
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'LC_ALL': 'C.UTF-8',
  # Tests run side by side, and threads that spin would starve each other.
  'OMP_WAIT_POLICY': 'passive',
})
test_options = {'env': test_env, 'protocol': 'tap', 'timeout': 300}

# A menu needs the display's one pointer, so each test of the window gets a display of its own. The
# screen is so wide that the pointer, which rests in its middle, is over no window.
xvfb_run = find_program('xvfb-run', required: false, disabler: true)
own_display = ['--auto-servernum', '--server-args=-noreset -screen 0 3200x1200x24']

wait_dep = declare_dependency(include_directories: '.')
excuse_dep = declare_dependency(sources: files('tsl-excuse.c'), include_directories: '.')

subdir('engine')
subdir('examples')
subdir('formats')
subdir('memory')
subdir('observation')
subdir('prepare')
subdir('project')
subdir('threads')
subdir('cli')
subdir('desktop')
subdir('ui')
subdir('bench')
subdir('fuzz')
