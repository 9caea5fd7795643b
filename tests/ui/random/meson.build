random_sources = files('test-random.c', 'tsl-mock-chooser.c', 'tsl-poke.c')
if sound_dep.found()
  random_sources += files('../separate/tsl-mock-pulse.c')
endif
window_tests += {'random': random_sources}
