datadir = get_option('datadir')

data_resources = [gnome.compile_resources('tsl-data', 'teasel.gresource.xml', c_name: 'tsl_data')]
subdir('lessons')

schema_file = files(app_id + '.gschema.xml')
schemas = gnome.compile_schemas(build_by_default: true, depend_files: schema_file)
install_data(schema_file, install_dir: datadir / 'glib-2.0/schemas')

install_data('icons' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data('icons' / app_id + '-symbolic.svg', install_dir: datadir / 'icons/hicolor/symbolic/apps')

desktop_file = i18n.merge_file(
  type: 'desktop',
  input: app_id + '.desktop.in',
  output: app_id + '.desktop',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'applications',
)
metainfo_file = i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: app_id + '.metainfo.xml',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'metainfo',
)
mime_file = i18n.merge_file(
  input: app_id + '.mime.xml.in',
  output: app_id + '.xml',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'mime/packages',
)

completion_dir = datadir / 'bash-completion/completions'
completion_file = files('teasel.bash')
install_data(completion_file, rename: 'teasel', install_dir: completion_dir)
install_symlink('teasel-cli', pointing_to: 'teasel', install_dir: completion_dir)
