# The meta is a library of its own, so that other people's elements share its registration.
meta_library = shared_library('gstact-1.0', 'meta.c', 'replace.c',
  dependencies: [core_dep, gst_deps],
  soversion: 0,
  install: true)

meta_dep = declare_dependency(link_with: meta_library, dependencies: [core_dep, gst_deps])

element_sources = files(
  'camera.c', 'classify.c', 'constraints.c', 'element.c', 'enc.c', 'feeder.c', 'filter.c',
  'learn.c', 'mux.c', 'overlay.c', 'parse.c', 'predict.c', 'project.c', 'properties.c', 'reason.c',
  'regions.c', 'simsrc.c', 'track.c')

# Parts that are built once they exist.
foreach name : ['repair.c', 'count.c']
  if fs.exists(name)
    element_sources += files(name)
  endif
endforeach

element_deps = []
foreach folder : ['brokers', 'fleet']
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach

subdir('embed')
