window_tests += {'sidebar': files('test-sidebar.c'), 'run-bar': files('test-run-bar.c')}
window_tests += {'brush': files('test-brush.c')}
if sound_dep.found()
  window_tests += {'listen': files('test-listen.c', 'tsl-mock-pulse.c')}
endif
