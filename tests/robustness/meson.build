programs = ['disturbances', 'repeats', 'surroundings']
needs = [
  spawn_dep, server_dep, maths_dep, tsan_dep,
  declare_dependency(sources: ['rig.c', '../reasoners/shell.c']),
]
