programs = ['alarm', 'chains', 'smooth']
needs = [core_dep]
