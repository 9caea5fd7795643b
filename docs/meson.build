lowdown = find_program('lowdown', required: get_option('manual'))
if lowdown.found()
  manual = custom_target('manual',
    input: ['../README.md', 'tools/manual.css'],
    output: 'manual',
    depfile: 'manual.d',
    command: [find_program('tools/make-manual'), lowdown, '@INPUT@', '@OUTPUT@', '@DEPFILE@'],
    install: true,
    install_dir: datadir / 'teasel',
  )
endif

# The options come from the programs' own --help, so these pages cannot fall behind.
man_pages = {}
if meson.can_run_host_binaries()
  foreach name, program : {'teasel': teasel, 'teasel-cli': teasel_cli}
    man_pages += {name: custom_target(name + '.1',
      input: 'man' / name + '.1.in',
      output: name + '.1',
      command: [find_program('tools/make-man-page'), program, '@INPUT@'],
      capture: true,
      install: true,
      install_dir: get_option('mandir') / 'man1',
    )}
  endforeach
endif
