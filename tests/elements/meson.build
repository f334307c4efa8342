programs = ['parse', 'models', 'flow', 'recordings']
needs = [support_dep]
