window_tests += {'window': files('test-window.c'), 'work': files('test-work.c')}
