programs = ['names', 'changes', 'exports']
needs = [declare_dependency(
  link_with: static_library('roads', 'roads.c', dependencies: support_dep),
  dependencies: [support_dep, cairo_dep])]
