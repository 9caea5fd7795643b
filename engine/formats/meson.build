# Also for the tests, which make their files with these libraries.
format_deps = [
  cc.find_library('csv', has_headers: 'csv.h'),
  dependency('libjpeg', include_type: 'system'),
  dependency('libpng', include_type: 'system'),
  dependency('libtiff-4', version: '>= 4.5', include_type: 'system'),
  dependency('sndfile', include_type: 'system'),
  dependency('zlib', include_type: 'system'),
]
engine_private_deps += format_deps

engine_sources += files(
  'table/tsl-axis.c',
  'table/tsl-body.c',
  'table/tsl-cell.c',
  'table/tsl-dialect.c',
  'table/tsl-heading.c',
  'table/tsl-sheet.c',
  'tsl-array.c',
  'tsl-join.c',
  'tsl-output.c',
  'tsl-read-jpeg.c',
  'tsl-read-npy.c',
  'tsl-read-png.c',
  'tsl-read-sound.c',
  'tsl-read-table.c',
  'tsl-read-tiff.c',
  'tsl-read.c',
  'tsl-reader.c',
  'tsl-samples.c',
  'tsl-tiff-block.c',
  'tsl-write-csv.c',
  'tsl-write-npy.c',
  'tsl-write-png.c',
  'tsl-write-wav.c',
)
