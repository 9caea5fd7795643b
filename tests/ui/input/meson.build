window_tests += {'data': files('test-data.c')}
