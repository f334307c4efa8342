# Somebody else's project, which has gst-activity as a subproject.
project('parent', 'c')

executable('observe', 'observe.c', dependencies: dependency('gstreamer-act-embed-1.0'))
shared_module('act-nearest', 'nearest.c', dependencies: dependency('gst-activity-core'))
dependency('gstreamer-act-1.0')
find_program('act-model')
