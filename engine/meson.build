engine_public_deps = [
  dependency('gio-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('gsl', version: '>= 2.7', include_type: 'system'),
  dependency('json-glib-1.0', include_type: 'system'),
  cc.find_library('m'),
]
engine_private_deps = [dependency('openmp'), dependency('fftw3f'), cc.find_library('fftw3f_threads')]
# After GSL, whose CBLAS must serve the threads; see core/tsl-matrix.c.
engine_private_deps += [cc.find_library('lapack', has_headers: 'lapack.h'), cc.find_library('blas')]
if cc.get_id() == 'gcc'
  # See limit_spinning() in core/tsl-parallel.c.
  engine_private_deps += cc.find_library('gomp', static: true)
endif
engine_includes = include_directories('.')
engine_sources = []
engine_kernels = []

# Each folder includes headers only from those before it; .ci/check-layers finds any cycle.
subdir('core')
subdir('kernels')
subdir('data')
subdir('settings')
subdir('model')
subdir('scores')
subdir('domains')
subdir('rooms')
subdir('priors')
subdir('inference')
subdir('methods')
subdir('estimators')
subdir('diagnostics')
subdir('registration')
subdir('observation')
subdir('selection')
subdir('solver')
subdir('run')
subdir('formats')
subdir('prepare')
subdir('rebuild')
subdir('export')
subdir('examples')
subdir('project')

engine_dep = declare_dependency(
  link_with: static_library('teasel-engine', engine_sources,
    dependencies: engine_public_deps + engine_private_deps,
    link_whole: engine_kernels,
  ),
  include_directories: engine_includes,
  dependencies: engine_public_deps,
)
