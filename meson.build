project('teasel', 'c',
  version: '0.2.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'optimization=3', 'debug=true'],
)

cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')

app_id = 'app.teasel.Teasel'

add_project_arguments(
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wno-missing-field-initializers',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    '-fno-math-errno',
  ),
  '-DG_LOG_DOMAIN="Teasel"',
  '-DGETTEXT_PACKAGE="teasel"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DTSL_APP_ID="@0@"'.format(app_id),
  '-DTSL_DATA_DIR="@0@"'.format(get_option('prefix') / get_option('datadir')),
  '-DTSL_LOCALE_DIR="@0@"'.format(get_option('prefix') / get_option('localedir')),
  '-DTSL_VERSION="@0@"'.format(meson.project_version()),
  language: 'c',
)

if cc.get_id() == 'clang'
  # `omp simd` is a hint, and a loop that clang leaves scalar is still right.
  add_project_arguments('-Wno-pass-failed', language: 'c')
else
  # clang would apply this to every NAN and INFINITY.
  add_project_arguments(cc.get_supported_arguments('-Wdouble-promotion'), language: 'c')
endif

# Each layer sees only the headers and libraries of the layers above it in this list.
subdir('engine')
subdir('data')
subdir('ui')
subdir('app')
subdir('docs')
subdir('po')
if get_option('tests')
  subdir('tests')
endif

gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: true,
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: true,
)
