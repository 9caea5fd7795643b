ui_sources += files(
  'tsl-help.c',
  'tsl-menu-names.c',
  'tsl-renderer.c',
)
ui_templates += files(
  'tsl-about.ui',
  'tsl-shortcuts.ui',
)
