programs = ['bins', 'calendar', 'live', 'movements', 'pipelines']
needs = [
  support_dep,
  meta_dep,
  declare_dependency(
    link_with: static_library('count-rig', 'rig.c', dependencies: [support_dep, core_dep])),
]
