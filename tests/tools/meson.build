programs = ['act-model', 'pipeline']
needs = [support_dep]
