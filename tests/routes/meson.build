programs = ['geometry', 'valley', 'grouping', 'lifetime', 'storage']
needs = [
  gp_parts_dep,
  declare_dependency(link_with: static_library('traffic', 'traffic.c', dependencies: core_dep)),
]
