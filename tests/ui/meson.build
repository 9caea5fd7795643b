window_env = test_env
window_env.set('GSK_RENDERER', 'cairo')
window_env.set('GDK_DEBUG', 'gl-disable') # as older GTK spells it
window_env.set('GDK_DISABLE', 'gl')
# GTK and GIO lose a few small objects, which LeakSanitizer does not see among GLib's slices.
window_env.set('G_SLICE', '')
window_env.set('GTK_A11Y', 'none')
window_env.set('GSETTINGS_BACKEND', 'memory')
window_env.set('GSETTINGS_SCHEMA_DIR', meson.project_build_root() / 'data')

fixture_dep = declare_dependency(
  link_with: static_library('fixture', 'tsl-fixture.c', dependencies: [ui_deps, excuse_dep]),
  include_directories: ['.', '..'],
  dependencies: [ui_dep, wait_dep],
)

window_tests = {}
subdir('compare')
subdir('desktop')
subdir('export')
subdir('input')
subdir('lessons')
subdir('mixer')
subdir('plot')
subdir('priors')
subdir('random')
subdir('separate')
subdir('shell')

foreach name, sources : window_tests
  test(name, xvfb_run,
    args: [own_display, executable('test-' + name, sources, dependencies: fixture_dep)],
    depends: schemas,
    kwargs: test_options + {'env': window_env},
  )
endforeach
