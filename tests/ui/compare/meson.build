window_tests += {'compare': files('test-compare.c'), 'comparison': files('test-comparison.c')}
