window_tests += {'keyboard': files('test-keyboard.c'), 'recent': files('test-recent.c')}
