server_dep = declare_dependency(
  link_with: static_library('server', 'server.c', dependencies: support_dep),
  dependencies: support_dep)

programs = ['outbox']
needs = [server_dep, tsan_dep]

if mqtt_dep.found() or nats_dep.found()
  clients_dep = declare_dependency(dependencies: [server_dep, mqtt_dep, nats_dep],
    compile_args: (mqtt_dep.found() ? ['-DHAVE_MQTT'] : []) + (nats_dep.found() ? ['-DHAVE_NATS'] : []))
  needs += declare_dependency(dependencies: clients_dep,
    link_with: static_library('consumer', 'consumer.c', dependencies: clients_dep))
  programs += ['sinks', 'outages', 'video', 'access'] + (nats_dep.found() ? ['streams'] : [])

  benchmark('brokers', executable('bench-brokers', 'bench.c', '../bench/measure.c', dependencies: needs),
    env: test_env, timeout: 900, verbose: true, depends: loaded)
endif
