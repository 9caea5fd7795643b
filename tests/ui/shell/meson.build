window_tests += {
  'history': files('test-history.c'),
  'window': files('test-window.c'),
  'work': files('test-work.c'),
}
