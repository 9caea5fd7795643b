ui_sources += files(
  'tsl-lesson-pane.c',
  'tsl-lesson-parse.c',
  'tsl-lesson-write.c',
  'tsl-lesson.c',
  'tsl-step-dialog.c',
)
ui_templates += files(
  'tsl-lesson-pane.ui',
  'tsl-step-dialog.ui',
)
