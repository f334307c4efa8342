core_sources += files('calibration.c', 'homography.c', 'merger.c', 'projector.c', 'roster.c')
