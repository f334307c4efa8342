programs = []
if nats_dep.found()
  programs = ['source', 'cluster']
  needs = [declare_dependency(sources: 'rig.c',
    dependencies: [server_dep, nats_dep]), tsan_dep]
  benchmark('fleet', executable('bench-fleet', 'bench.c', '../bench/measure.c', dependencies: needs),
    env: test_env, timeout: 0, depends: loaded)
endif
