fuzz_targets = ['brainvision', 'edf', 'envi', 'framing', 'nifti', 'npy', 'options', 'project', 'table', 'tiff', 'wfdb']

fuzz_sources = files('tsl-fuzz.c')
foreach name : fuzz_targets
  fuzz_sources += files('tsl-fuzz-@0@.c'.format(name))
endforeach
fuzz_dep = declare_dependency(
  link_with: static_library('fuzz', fuzz_sources, dependencies: [scratch_dep, format_deps]),
  dependencies: scratch_dep,
)

test('replay',
  executable('test-replay', 'test-replay.c', dependencies: fuzz_dep),
  suite: 'fuzz',
  kwargs: test_options,
)

# Without the option these are not built, but clang-tidy still finds how to compile them.
foreach name : fuzz_targets
  executable('fuzz-' + name, 'fuzz-main.c',
    c_args: [
      '-DTSL_FUZZ_TARGET=tsl_fuzz_' + name,
      '-DTSL_FUZZ_FOLDER="@0@"'.format(meson.current_build_dir() / name),
    ],
    link_args: '-fsanitize=fuzzer',
    dependencies: fuzz_dep,
    build_by_default: get_option('fuzz'),
  )
endforeach
