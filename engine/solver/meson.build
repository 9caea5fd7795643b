engine_sources += files(
  'tsl-apply.c',
  'tsl-assessment.c',
  'tsl-fine-detail.c',
  'tsl-gaps.c',
  'tsl-maps.c',
  'tsl-notes.c',
  'tsl-room-result.c',
  'tsl-solver-result.c',
  'tsl-solver.c',
  'tsl-verdict.c',
)
