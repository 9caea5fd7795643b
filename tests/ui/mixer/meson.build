window_tests += {'mixer': files('test-mixer.c')}
