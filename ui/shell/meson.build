ui_sources += files(
  'tsl-gallery.c',
  'tsl-keeper.c',
  'tsl-opener.c',
  'tsl-window.c',
)
ui_templates += files(
  'tsl-gallery.ui',
  'tsl-window.ui',
)
