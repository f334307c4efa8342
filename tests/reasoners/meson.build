programs = []
needs = [core_dep]
