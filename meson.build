project('gst-activity', 'c',
  version: '0.1.0',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'buildtype=debugoptimized', 'optimization=3', 'warning_level=2'])

cc = meson.get_compiler('c')
add_project_arguments(
  cc.get_supported_arguments(
    '-Wno-unused-parameter', '-Wno-missing-field-initializers', '-Wshadow', '-Wmissing-prototypes',
    '-fno-math-errno', '-fno-trapping-math', '-fno-semantic-interposition'),
  '-DACT_VERSION="@0@"'.format(meson.project_version()),
  '-DG_LOG_DOMAIN="gst-activity"',
  '-DG_DISABLE_CAST_CHECKS',
  language: 'c')

# Outside /usr the loader may not search the prefix, so what is installed there finds its libraries
# by itself: beside it, above it for plugins and modules, and in libdir for programs.
if get_option('prefix') != '/usr'
  add_project_link_arguments(
    '-Wl,-rpath,$ORIGIN:$ORIGIN/..:$ORIGIN/../' + get_option('libdir'), language: 'c')
endif

glib_deps = [dependency('gobject-2.0', version: '>= 2.74'), dependency('gmodule-no-export-2.0')]
json_dep = dependency('json-glib-1.0')
maths_dep = cc.find_library('m')
csv_dep = cc.find_library('csv', has_headers: 'csv.h')
cairo_dep = dependency('cairo')
gst_deps = [dependency('gstreamer-1.0', version: '>= 1.22'), dependency('gstreamer-base-1.0')]

# Some builds of OpenBLAS hold LAPACKE; Debian's leaves it to a library of its own.
blas_deps = [dependency('openblas')]
if not cc.has_function('LAPACKE_dpotrf_work', dependencies: blas_deps)
  blas_deps += dependency('lapacke')
endif

video_dep = dependency('gstreamer-video-1.0')
analytics_dep = dependency('gstreamer-analytics-1.0', required: false)
if analytics_dep.found()
  add_project_arguments('-DHAVE_ANALYTICS', language: 'c')
endif

root_include = include_directories('.')

subdir('core')
subdir('elements')
subdir('plugin')
subdir('sdk')
subdir('tools')
subdir('pipelines')

# A project that has this one as a subproject gets these in place of installed ones.
meson.override_dependency('gst-activity-core', core_dep)
meson.override_dependency('gstreamer-act-1.0', meta_dep)
meson.override_dependency('gstreamer-act-embed-1.0', embed_dep)
meson.override_find_program('act-model', act_model)
meson.add_devenv({'GST_PLUGIN_PATH': meson.current_build_dir() / 'plugin'}, method: 'prepend')

if get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
  subdir('tests')
endif
