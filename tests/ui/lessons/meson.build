window_tests += {
  'claims': files('test-claims.c'),
  'lessons': files('test-lessons.c'),
  'presentation': files('test-presentation.c'),
}
