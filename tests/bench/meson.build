bench_needs = [core_dep, gst_deps, dependency('gio-2.0'), dependency('gstreamer-check-1.0')]
bench_parts = static_library('bench', 'launch.c', 'measure.c', 'scenes.c', 'traffic.c',
  dependencies: bench_needs)

foreach name : [
  'job', 'fit', 'scaling', 'latency', 'length', 'elements', 'act-model', 'learning', 'endurance',
]
  program = executable('bench-' + name, name + '.c', link_with: bench_parts,
    dependencies: bench_needs)
  benchmark(name, program, suite: name == 'endurance' ? 'long' : [], env: test_env, timeout: 3600,
    depends: [loaded, act_model])
endforeach
