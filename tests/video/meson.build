programs = ['mux', 'overlay', 'pipelines', 'project']
rtsp_dep = dependency('gstreamer-rtsp-server-1.0', required: false)
if rtsp_dep.found()
  programs += 'rtsp'
endif
needs = [
  support_dep, cairo_dep, rtsp_dep,
  declare_dependency(link_with: static_library('video-rig', 'rig.c', dependencies: support_dep)),
]

loaded += shared_module('gstspotter', 'spotter.c', dependencies: [gst_deps, video_dep])

benchmark('overlay',
  executable('bench-overlay', 'bench.c', '../bench/measure.c', dependencies: studio_dep),
  env: test_env, timeout: 900, verbose: true, depends: loaded)
