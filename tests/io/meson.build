programs = ['parser', 'encoder']
needs = [support_dep]
