window_tests += {
  'help': files('test-help.c'),
  'keyboard': files('test-keyboard.c'),
  'recent': files('test-recent.c'),
}
