programs = ['faults', 'repairer']
needs = [support_dep]
