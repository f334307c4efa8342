programs = ['geometry', 'valley', 'grouping', 'lifetime', 'storage']
needs = [
  routes_dep,
  declare_dependency(link_with: static_library('traffic', 'traffic.c', dependencies: core_dep)),
]
