programs = ['mass', 'monitor', 'language', 'pairs', 'reason', 'certainties']
needs = [core_dep, support_dep]

benchmark('rules',
  executable('bench-rules', 'bench.c', '../bench/measure.c', dependencies: core_dep),
  env: test_env, timeout: 300, verbose: true)
