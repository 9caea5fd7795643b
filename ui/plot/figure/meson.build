plot_deps += dependency('cgif', include_type: 'system')
plot_sources += files(
  'tsl-animation.c',
  'tsl-figure.c',
  'tsl-gif.c',
  'tsl-packing.c',
  'tsl-preview.c',
  'tsl-quantiser.c',
  'tsl-reenactment.c',
  'tsl-sheet.c',
  'tsl-shown-result.c',
)
