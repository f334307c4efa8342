core_sources += files('broker.c', 'courier.c', 'cutter.c', 'message.c', 'outbox.c', 'topic.c')
