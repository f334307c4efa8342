programs = ['gaussian', 'gp', 'minimise', 'sgpus']
needs = [core_dep]
