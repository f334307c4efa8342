programs = ['matching', 'pixels', 'motion', 'video', 'metas', 'outside']
studio_needs = [support_dep, video_dep, analytics_dep]
studio_dep = declare_dependency(
  link_with: static_library('studio', 'studio.c', 'film.c', dependencies: studio_needs),
  dependencies: studio_needs)
needs = [studio_dep]

benchmark('tracking',
  executable('bench-tracking', 'bench.c', '../bench/measure.c', dependencies: studio_dep),
  env: test_env, timeout: 900, verbose: true, depends: loaded)
