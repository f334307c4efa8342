programs = ['gaussian', 'gp', 'low-rank', 'minimise', 'sgpus']
needs = [core_dep]
