ui_sources += files(
  'tsl-gallery.c',
  'tsl-opener.c',
  'tsl-presentation-keys.c',
  'tsl-project-saver.c',
  'tsl-recent.c',
  'tsl-staging.c',
  'tsl-tutor.c',
  'tsl-window.c',
)
ui_templates += files(
  'tsl-gallery.ui',
  'tsl-window.ui',
)
