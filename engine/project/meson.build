# Its SHA-256 uses the processor's own instructions, which GLib's does not.
engine_private_deps += dependency('nettle', include_type: 'system')

engine_sources += files(
  'tsl-batch.c',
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
  'tsl-room-json.c',
  'tsl-settings-json.c',
  'tsl-shifts-json.c',
)
