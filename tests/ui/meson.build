test('plots', executable('test-plots', 'test-plots.c', dependencies: plot_dep),
  kwargs: test_options,
)

window_env = test_env
window_env.set('GSK_RENDERER', 'cairo')
window_env.set('GTK_A11Y', 'none')
window_env.set('GSETTINGS_BACKEND', 'memory')

test('window', executable('test-window', 'test-window.c', dependencies: ui_dep),
  kwargs: test_options + {'env': window_env},
)
