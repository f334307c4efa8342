programs = ['archive', 'coast', 'gate', 'mixture', 'motion', 'predictor']
needs = [core_dep]
