ui_sources += files(
  'tsl-card-grid.c',
  'tsl-effect-view.c',
  'tsl-inspector.c',
  'tsl-review-page.c',
  'tsl-source-card.c',
)

ui_templates += files(
  'tsl-effect-view.ui',
  'tsl-inspector.ui',
  'tsl-review-page.ui',
  'tsl-source-card.ui',
)
