ui_sources += files(
  'tsl-review-page.c',
  'tsl-source-card.c',
  'tsl-sources-page.c',
)
ui_templates += files(
  'tsl-review-page.ui',
  'tsl-source-card.ui',
)
