core_sources += files('labels.c', 'pen.c', 'picture.c', 'ribbon.c', 'scene.c')
