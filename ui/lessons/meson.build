ui_sources += files(
  'tsl-lesson-pane.c',
  'tsl-lesson-parse.c',
  'tsl-lesson.c',
)
ui_templates += files(
  'tsl-lesson-pane.ui',
)
