plugin = shared_library('gstactivity', 'plugin.c', element_sources,
  dependencies: [meta_dep, video_dep, analytics_dep, cairo_dep, element_deps],
  c_args: [mqtt_dep.found() ? '-DHAVE_MQTT' : [], nats_dep.found() ? '-DHAVE_NATS' : []],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0')
