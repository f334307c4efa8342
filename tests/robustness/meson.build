programs = ['disturbances', 'repeats', 'surroundings']
needs = [server_dep, maths_dep, tsan_dep, declare_dependency(sources: 'rig.c')]
