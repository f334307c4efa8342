core_sources += files(
  'actor.c', 'canvas.c', 'cast.c', 'film.c', 'gallery.c', 'labels.c', 'lens.c', 'overlay.c',
  'painter.c', 'palette.c', 'pen.c', 'picture.c', 'ribbon.c', 'scene.c')
