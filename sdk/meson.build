# What other people build learners and elements with. Each header may include only these.
public_headers = {
  'core/base': ['error', 'json-reader', 'json-writer'],
  'core/track': [
    'box', 'conclusions', 'event', 'frame', 'observation', 'path', 'space', 'state', 'tracker'],
  'core/model': ['alarm', 'learner', 'map', 'model', 'module'],
  'elements': ['deliver', 'meta', 'replace'],
}

foreach folder, names : public_headers
  foreach name : names
    install_headers('..' / folder / name + '.h', subdir: 'gst-activity' / folder)
  endforeach
endforeach

pkgconfig = import('pkgconfig')
pkgconfig.generate(core_library,
  name: 'gst-activity-core',
  description: 'Tracks, models and the interface of learner modules',
  subdirs: 'gst-activity',
  requires: ['gobject-2.0', 'gmodule-no-export-2.0', 'json-glib-1.0'],
  libraries: '-lm',
  variables: {'learnersdir': '${libdir}/gst-activity'})

pkgconfig.generate(meta_library,
  name: 'gstreamer-act-1.0',
  description: 'Frames of tracked objects in GStreamer pipelines',
  subdirs: 'gst-activity',
  requires: [core_library, 'gstreamer-1.0'])
