programs = ['parser', 'order', 'trackers', 'encoder']
needs = [support_dep]
