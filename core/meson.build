core_sources = []
core_deps = []
foreach subject : [
  'base', 'math', 'track', 'model', 'count', 'draw', 'export', 'forecast', 'ground', 'io', 'logic',
  'outbox', 'repair', 'sim', 'vision',
]
  subdir(subject)
endforeach

core_library = shared_library('activity', core_sources,
  include_directories: root_include,
  dependencies: [glib_deps, json_dep, maths_dep, blas_deps, csv_dep, cairo_dep, core_deps],
  link_args: cc.get_supported_link_arguments('-Wl,-Bsymbolic-functions'),
  soversion: 0,
  install: true)

core_dep = declare_dependency(
  link_with: core_library,
  include_directories: root_include,
  dependencies: [glib_deps, json_dep, maths_dep])

subdir('learners/routes')
subdir('learners/gp')
subdir('learners/ahmm')
