engine_sources += files('tsl-kernels.c')

instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': ['-mavx2', '-mfma'],
    'avx512': ['-mavx512f', '-mavx512dq', '-mavx512bw', '-mavx512vl', '-mfma'],
  }
endif

foreach name, flags : instruction_sets
  engine_kernels += static_library('teasel-kernels-' + name,
    'tsl-chain-kernel.c',
    'tsl-mean-field-kernel.c',
    'tsl-fraction-kernel.c',
    'tsl-grid-kernel.c',
    'tsl-kernel-table.c',
    'tsl-linear-kernel.c',
    'tsl-room-kernel.c',
    'tsl-variance-kernel.c',
    c_args: flags + ['-DTSL_INSTRUCTION_SET=' + name, '-ffp-contract=fast'],
    include_directories: engine_includes,
    dependencies: engine_public_deps,
    override_options: ['optimization=3'],
  )
endforeach
