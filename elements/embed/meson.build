embed_sources = files('model.c', 'scene.c')
embed_headers = files('model.h', 'scene.h')

embed_library = shared_library('gstactembed-1.0', embed_sources,
  dependencies: meta_dep,
  soversion: 0,
  install: true)

embed_dep = declare_dependency(
  link_with: embed_library,
  include_directories: root_include,
  dependencies: gst_deps)

install_headers(embed_headers, subdir: 'gst-activity/elements/embed')
import('pkgconfig').generate(
  name: 'gstreamer-act-embed-1.0',
  description: 'Feeds a pipeline with observations, and queries its model',
  subdirs: 'gst-activity',
  libraries: embed_library,
  requires: 'gstreamer-1.0')

# The scanner runs the library in a program of its own, which a sanitizer's runtime would refuse.
introspection = dependency('gobject-introspection-1.0', required: false)
has_typelib = introspection.found() and get_option('b_sanitize') == 'none'
if has_typelib
  import('gnome').generate_gir(embed_library,
    sources: embed_sources + embed_headers,
    namespace: 'GstAct',
    nsversion: '1.0',
    identifier_prefix: 'GstAct',
    symbol_prefix: 'gst_act',
    includes: 'Gst-1.0',
    header: 'elements/embed/scene.h',
    extra_args: '--quiet',
    install: true)
endif
