ui_sources += files(
  'tsl-document-run.c',
  'tsl-document-settings.c',
  'tsl-document-undo.c',
  'tsl-document.c',
  'tsl-inputs.c',
  'tsl-job.c',
  'tsl-open.c',
  'tsl-outcome.c',
  'tsl-presenter.c',
  'tsl-undo.c',
)
