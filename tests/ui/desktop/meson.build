window_tests += {'recent': files('test-recent.c')}
