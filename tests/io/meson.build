programs = ['parser', 'order', 'trackers', 'encoder', 'members']
needs = [support_dep]
