plot_deps += dependency('cgif', include_type: 'system')
plot_deps += dependency('imagequant', include_type: 'system')
plot_sources += files(
  'tsl-aligned-replay.c',
  'tsl-animation.c',
  'tsl-figure-choices.c',
  'tsl-figure.c',
  'tsl-flow.c',
  'tsl-gif.c',
  'tsl-looks.c',
  'tsl-preview.c',
  'tsl-row-export.c',
  'tsl-sheet.c',
  'tsl-shown-result.c',
)
