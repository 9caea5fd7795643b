engine_sources += files(
  'tsl-assignment.c',
  'tsl-brake.c',
  'tsl-buffer.c',
  'tsl-error.c',
  'tsl-installation.c',
  'tsl-matrix.c',
  'tsl-memory.c',
  'tsl-meter.c',
  'tsl-minimise.c',
  'tsl-palette.c',
  'tsl-parallel.c',
  'tsl-random.c',
)

engine_private_deps += declare_dependency(compile_args: [
  '-DTSL_BUILD_DIR="@0@"'.format(meson.project_build_root()),
  '-DTSL_LIBEXEC_DIR="@0@"'.format(get_option('prefix') / get_option('libexecdir')),
])
