foreach name : ['learning', 'pipelines']
  program = executable('bench-' + name, name + '.c', 'measure.c',
    dependencies: [core_dep, gst_deps, dependency('gio-2.0')])
  benchmark(name, program, env: test_env, timeout: 900, verbose: true, depends: loaded)
endforeach
