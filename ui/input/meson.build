ui_sources += files(
  'tsl-channel-list.c',
  'tsl-data-panel.c',
  'tsl-describe.c',
  'tsl-option-row.c',
  'tsl-scree-view.c',
  'tsl-table-preview.c',
)
ui_templates += files(
  'tsl-data-panel.ui',
)
