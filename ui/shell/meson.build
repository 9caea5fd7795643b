ui_sources += files(
  'tsl-clicker.c',
  'tsl-gallery.c',
  'tsl-keeper.c',
  'tsl-opener.c',
  'tsl-tutor.c',
  'tsl-window.c',
)
ui_templates += files(
  'tsl-gallery.ui',
  'tsl-window.ui',
)
