programs = ['tables', 'learning', 'judging', 'knock', 'thesis', 'saving']
needs = [
  gp_parts_dep,
  support_dep,
  declare_dependency(link_with: static_library('rig', 'rig.c', dependencies: core_dep)),
]
