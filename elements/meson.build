# The meta is a library of its own, so that other people's elements share its registration.
meta_library = shared_library('gstact-1.0', 'meta.c', 'replace.c',
  dependencies: [core_dep, gst_deps],
  soversion: 0,
  install: true)

meta_dep = declare_dependency(link_with: meta_library, dependencies: [core_dep, gst_deps])

element_sources = files(
  'classify.c', 'constraints.c', 'element.c', 'enc.c', 'filter.c', 'learn.c', 'parse.c', 'predict.c',
  'properties.c', 'simsrc.c')

foreach name : ['camera', 'deliver', 'track', 'regions', 'project', 'mux', 'overlay', 'reason']
  if import('fs').exists(name + '.c')
    element_sources += files(name + '.c')
  endif
endforeach

if import('fs').exists('embed/meson.build')
  subdir('embed')
endif
