engine_sources += files(
  'tsl-choices.c',
  'tsl-container.c',
  'tsl-export-mixture.c',
  'tsl-marks.c',
  'tsl-project-apply.c',
  'tsl-project-files.c',
  'tsl-project-json.c',
  'tsl-project.c',
  'tsl-recipe-json.c',
  'tsl-request.c',
  'tsl-result-json.c',
  'tsl-settings-json.c',
)
