programs = []
needs = [core_dep]
programs += ['chains', 'smooth']
