# The tests link with the parts; everything else loads the module.
gp_parts = static_library('act-gp-parts',
  files(
    'activity.c', 'atlas.c', 'beam.c', 'cut.c', 'dimensions.c', 'editing.c', 'follower.c',
    'graph-file.c', 'graph.c', 'index.c', 'judge.c', 'line.c', 'lineage.c', 'outlook.c',
    'schedule.c', 'strand.c', 'way.c', 'weave.c'),
  dependencies: routes_dep,
  gnu_symbol_visibility: 'hidden',
  pic: true)

gp_parts_dep = declare_dependency(link_with: gp_parts, dependencies: routes_dep)

gp_module = shared_module('act-gp', 'gp-learner.c', 'gp-model.c',
  dependencies: gp_parts_dep,
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'gst-activity')
