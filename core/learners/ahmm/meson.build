# The tests link with the parts; everything else loads the module.
ahmm_parts = static_library('act-ahmm-parts',
  files(
    'chart.c', 'cohorts.c', 'dbn.c', 'em.c', 'emission.c', 'heritage.c', 'hierarchy.c',
    'inference.c', 'job.c', 'plan.c', 'prospect.c', 'pursuit.c', 'seeds.c', 'storage.c',
    'stride.c', 'survey.c', 'suspicion.c', 'training.c', 'verdict.c'),
  c_args: '-fopenmp-simd',
  dependencies: routes_dep,
  gnu_symbol_visibility: 'hidden',
  pic: true)

ahmm_parts_dep = declare_dependency(link_with: ahmm_parts, dependencies: routes_dep)

ahmm_module = shared_module('act-ahmm', 'ahmm-learner.c', 'ahmm-model.c',
  dependencies: ahmm_parts_dep,
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'gst-activity')
