# The meta is a library of its own, so that other people's elements share its registration.
meta_library = shared_library('gstact-1.0', 'meta.c', 'replace.c',
  dependencies: [core_dep, gst_deps],
  soversion: 0,
  install: true)

meta_dep = declare_dependency(link_with: meta_library, dependencies: [core_dep, gst_deps])

element_sources = files(
  'camera.c', 'classify.c', 'constraints.c', 'count.c', 'element.c', 'enc.c', 'feeder.c',
  'filter.c', 'learn.c', 'learn-custody.c', 'mux.c', 'overlay.c', 'parse.c', 'predict.c',
  'project.c', 'properties.c', 'reason.c', 'regions.c', 'repair.c', 'simsrc.c', 'track.c')
element_deps = []

subdir('brokers')
subdir('fleet')
subdir('embed')
