programs = ['filter', 'frame', 'laps', 'path', 'space', 'tracker']
needs = [core_dep]
