programs = ['act-model', 'pipeline']
needs = [
  support_dep,
  declare_dependency(link_with: static_library('spawn', 'spawn.c', dependencies: support_dep)),
]
