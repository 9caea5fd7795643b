test('plots', executable('test-plots', 'test-plots.c', dependencies: plot_dep),
  kwargs: test_options,
)

window_env = test_env
window_env.set('GSK_RENDERER', 'cairo')
window_env.set('GTK_A11Y', 'none')
window_env.set('GSETTINGS_BACKEND', 'memory')

window_tests = {'window': [], 'sidebar': [], 'data': [], 'work': []}
if sound_dep.found()
  window_tests += {'listen': ['tsl-mock-pulse.c']}
endif

fixture = static_library('fixture', 'tsl-fixture.c', dependencies: ui_deps)

foreach name, sources : window_tests
  test(name,
    executable('test-' + name, 'test-' + name + '.c', sources,
      link_with: fixture,
      dependencies: ui_dep,
    ),
    kwargs: test_options + {'env': window_env},
  )
endforeach
