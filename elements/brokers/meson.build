mqtt_dep = dependency('libmosquitto', version: '>= 2.0', required: get_option('mqtt'))
nats_dep = dependency('libnats', version: '>= 3.4', required: get_option('nats'))
element_deps += [mqtt_dep, nats_dep]

if mqtt_dep.found() or nats_dep.found()
  element_sources += files('access.c', 'sink.c')
endif
if mqtt_dep.found()
  element_sources += files('mqttsink.c')
endif
if nats_dep.found()
  element_sources += files('nats.c', 'nats-recall.c', 'natssink.c')
endif
