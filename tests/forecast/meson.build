programs = ['archive', 'gate', 'mixture', 'motion', 'predictor']
needs = [core_dep]
