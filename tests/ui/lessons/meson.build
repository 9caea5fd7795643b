window_tests += {'claims': files('test-claims.c')}
