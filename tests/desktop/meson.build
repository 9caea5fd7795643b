# Each test is left out where its tool is missing. `bootstrap test` installs them all.
validators = {
  'desktop-file': ['desktop-file-validate', [desktop_file]],
  'metainfo': ['appstreamcli', ['validate', '--no-net', metainfo_file]],
  'schema': ['glib-compile-schemas', ['--strict', '--dry-run', meson.project_source_root() / 'data']],
}
foreach name, validator : validators
  tool = find_program(validator[0], required: false)
  if tool.found()
    test(name, tool, args: validator[1], suite: 'desktop')
  endif
endforeach

scripts = {
  'mime-type': [mime_file, meson.project_source_root() / 'tests'],
  'translations': [meson.project_source_root()],
}
if lowdown.found()
  scripts += {'manual': [manual, meson.project_source_root() / 'docs']}
endif
if meson.can_run_host_binaries()
  scripts += {'completion': [completion_file, teasel, teasel_cli]}
  test('german', find_program('test-german'),
    args: teasel_cli,
    depends: translations[0],
    env: test_env,
    suite: 'desktop',
    timeout: 120,
  )
  foreach name, program : {'teasel': teasel, 'teasel-cli': teasel_cli}
    test('man-' + name, find_program('test-man-page'),
      args: [man_pages[name], program],
      suite: 'desktop',
    )
  endforeach
endif
foreach name, arguments : scripts
  test(name, find_program('test-' + name), args: arguments, env: test_env, suite: 'desktop')
endforeach

atspi_dep = dependency('atspi-2', include_type: 'system', required: false)
registry = find_program('at-spi2-registryd', dirs: '/usr/libexec', required: false)
if atspi_dep.found() and registry.found()
  reader_deps = [atspi_dep, dependency('gio-2.0', include_type: 'system')]
  reader = static_library('screen-reader', 'tsl-screen-reader.c', dependencies: [reader_deps, excuse_dep])

  test('screen-reader', xvfb_run,
    args: [
      own_display,
      executable('test-screen-reader', 'test-screen-reader.c', link_with: reader, dependencies: reader_deps),
      registry.full_path(),
      teasel,
    ],
    suite: 'desktop',
    kwargs: test_options + {'timeout': 900},
  )
endif
