programs = ['dirty', 'filter', 'frame', 'input', 'laps', 'path', 'space', 'tracker']
needs = [support_dep]
