programs = ['imitation', 'scenes']
needs = [core_dep]
