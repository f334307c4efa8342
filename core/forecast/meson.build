core_sources += files('predictor.c')
