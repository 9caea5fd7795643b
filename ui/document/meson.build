ui_sources += files(
  'tsl-document.c',
  'tsl-inputs.c',
  'tsl-job.c',
  'tsl-open.c',
  'tsl-outcome.c',
  'tsl-presenter.c',
  'tsl-undo.c',
)
