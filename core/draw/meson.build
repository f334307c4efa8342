core_sources += files('labels.c', 'painter.c', 'palette.c', 'pen.c', 'picture.c', 'ribbon.c', 'scene.c')
