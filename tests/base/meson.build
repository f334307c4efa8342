programs = ['json']
needs = [core_dep]
