programs = ['picture']
needs = [core_dep, cairo_dep]
