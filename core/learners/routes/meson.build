# The sketch of routes, which both learners are built on.
routes_parts = static_library('act-routes',
  'bundle.c', 'corridor.c', 'directions.c', 'editing.c', 'fit.c', 'forgetting.c', 'lanes.c',
  'parts.c', 'routes.c', 'separation.c', 'shape.c', 'sketch.c', 'storage.c', 'trace.c',
  'valley.c', 'view.c', 'zones.c',
  dependencies: core_dep,
  gnu_symbol_visibility: 'hidden',
  pic: true)

routes_dep = declare_dependency(link_with: routes_parts, dependencies: core_dep)
