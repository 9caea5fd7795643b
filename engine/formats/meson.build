# Also for the tests, which make their files with these libraries.
format_deps = [
  cc.find_library('csv', has_headers: 'csv.h'),
  dependency('libarchive', include_type: 'system'),
  dependency('libexif', include_type: 'system'),
  dependency('libjpeg', include_type: 'system'),
  dependency('libpng', include_type: 'system'),
  dependency('libtiff-4', version: '>= 4.5', include_type: 'system'),
  dependency('sndfile', version: '>= 1.1', include_type: 'system'),
  dependency('zlib', include_type: 'system'),
]

# The NIfTI library has no pkg-config file, and its headers include each other by bare names.
nifti_headers = []
foreach folder : [get_option('prefix') / 'include/nifti', '/usr/include/nifti']
  if import('fs').is_dir(folder)
    nifti_headers += include_directories(folder, is_system: true)
  endif
endforeach
format_deps += declare_dependency(
  dependencies: cc.find_library('nifti2'),
  include_directories: nifti_headers,
)

fits_dep = dependency('cfitsio', include_type: 'system', required: get_option('fits'))
if fits_dep.found()
  format_deps += declare_dependency(compile_args: '-DTSL_HAVE_FITS', dependencies: fits_dep)
  engine_sources += files('tsl-read-fits.c')
endif

mat_dep = dependency('matio', include_type: 'system', required: get_option('mat'))
if mat_dep.found()
  format_deps += declare_dependency(compile_args: '-DTSL_HAVE_MAT', dependencies: mat_dep)
  engine_sources += files('mat/tsl-mat-check.c', 'mat/tsl-read-eeglab.c', 'mat/tsl-read-mat.c')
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
  'envi/tsl-envi-header.c',
  'envi/tsl-envi-map.c',
  'envi/tsl-read-envi.c',
  'json/tsl-codec.c',
  'json/tsl-json.c',
  'mat/tsl-mat-4.c',
  'nifti/tsl-read-nifti.c',
  'nifti/tsl-write-nifti.c',
  'table/tsl-axis.c',
  'table/tsl-body.c',
  'table/tsl-cell.c',
  'table/tsl-dialect.c',
  'table/tsl-doubts.c',
  'table/tsl-heading.c',
  'table/tsl-local-time.c',
  'table/tsl-preview.c',
  'table/tsl-raster.c',
  'table/tsl-read-table.c',
  'table/tsl-sheet.c',
  'table/tsl-stray-rows.c',
  'table/tsl-text.c',
  'tiff/tsl-geotiff.c',
  'tiff/tsl-hyperstack.c',
  'tiff/tsl-ome.c',
  'tiff/tsl-read-tiff.c',
  'tiff/tsl-tiff-block.c',
  'tiff/tsl-tiff-colour.c',
  'tiff/tsl-tiff-notes.c',
  'tiff/tsl-tiff-page.c',
  'tiff/tsl-write-tiff.c',
  'tsl-array.c',
  'tsl-each.c',
  'tsl-electrodes.c',
  'tsl-foreign.c',
  'tsl-gzip.c',
  'tsl-join.c',
  'tsl-number.c',
  'tsl-option.c',
  'tsl-orientation.c',
  'tsl-output.c',
  'tsl-read-brainvision.c',
  'tsl-read-jpeg.c',
  'tsl-read-npy.c',
  'tsl-read-npz.c',
  'tsl-read-options.c',
  'tsl-read-png.c',
  'tsl-read-sound.c',
  'tsl-read-wfdb.c',
  'tsl-read.c',
  'tsl-reader.c',
  'tsl-samples.c',
  'tsl-selection.c',
  'tsl-sound-check.c',
  'tsl-units.c',
  'tsl-variables.c',
  'tsl-write-csv.c',
  'tsl-write-fits.c',
  'tsl-write-npy.c',
  'tsl-write-png.c',
  'tsl-write-wav.c',
)
