ui_sources += files(
  'tsl-activity.c',
  'tsl-clipboard.c',
  'tsl-dialogs.c',
  'tsl-option-words.c',
  'tsl-panel-menu.c',
  'tsl-panel-view.c',
  'tsl-scene-view.c',
  'tsl-widgets.c',
)
ui_templates += files(
  'tsl-activity.ui',
)
