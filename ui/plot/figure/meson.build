plot_deps += dependency('cgif', include_type: 'system')
plot_deps += dependency('imagequant', include_type: 'system')
plot_sources += files(
  'tsl-aligned-replay.c',
  'tsl-animation.c',
  'tsl-figure.c',
  'tsl-gif.c',
  'tsl-packing.c',
  'tsl-preview.c',
  'tsl-row-export.c',
  'tsl-sheet.c',
  'tsl-shown-result.c',
)
