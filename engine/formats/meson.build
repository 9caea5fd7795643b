# Also for the tests, which make their files with these libraries.
format_deps = [
  cc.find_library('csv', has_headers: 'csv.h'),
  dependency('libjpeg', include_type: 'system'),
  dependency('libpng', include_type: 'system'),
  dependency('libtiff-4', version: '>= 4.5', include_type: 'system'),
  dependency('sndfile', include_type: 'system'),
  dependency('zlib', include_type: 'system'),
]

fits_dep = dependency('cfitsio', include_type: 'system', required: get_option('fits'))
if fits_dep.found()
  format_deps += declare_dependency(compile_args: '-DTSL_HAVE_FITS', dependencies: fits_dep)
  engine_sources += files('tsl-read-fits.c')
endif

mat_dep = dependency('matio', include_type: 'system', required: get_option('mat'))
if mat_dep.found()
  format_deps += declare_dependency(compile_args: '-DTSL_HAVE_MAT', dependencies: mat_dep)
  engine_sources += files('tsl-mat-check.c', 'tsl-read-mat.c')
endif

engine_private_deps += format_deps

engine_sources += files(
  'decoder/tsl-read-apart.c',
  'decoder/tsl-report.c',
  'decoder/tsl-serve.c',
  'edf/tsl-annotations.c',
  'edf/tsl-edf-header.c',
  'edf/tsl-edf.c',
  'edf/tsl-read-edf.c',
  'edf/tsl-write-edf.c',
  'json/tsl-codec.c',
  'json/tsl-json.c',
  'table/tsl-axis.c',
  'table/tsl-body.c',
  'table/tsl-cell.c',
  'table/tsl-dialect.c',
  'table/tsl-heading.c',
  'table/tsl-read-table.c',
  'table/tsl-sheet.c',
  'table/tsl-text.c',
  'tsl-array.c',
  'tsl-envi-header.c',
  'tsl-join.c',
  'tsl-number.c',
  'tsl-option.c',
  'tsl-output.c',
  'tsl-read-envi.c',
  'tsl-read-jpeg.c',
  'tsl-read-npy.c',
  'tsl-read-options.c',
  'tsl-read-png.c',
  'tsl-read-sound.c',
  'tsl-read-tiff.c',
  'tsl-read.c',
  'tsl-reader.c',
  'tsl-samples.c',
  'tsl-selection.c',
  'tsl-tiff-block.c',
  'tsl-tiff-notes.c',
  'tsl-write-csv.c',
  'tsl-write-npy.c',
  'tsl-write-png.c',
  'tsl-write-tiff.c',
  'tsl-write-wav.c',
)
