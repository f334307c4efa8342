programs = ['names', 'changes', 'exports']
needs = [declare_dependency(
  link_with: static_library('roads', 'roads.c', dependencies: spawn_dep),
  dependencies: [spawn_dep, cairo_dep])]
