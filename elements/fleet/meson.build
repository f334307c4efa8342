if nats_dep.found()
  element_sources += files('consumer.c', 'feed.c', 'natssrc.c')
endif
