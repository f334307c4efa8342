core_sources += files(
  'airways.c', 'city.c', 'imitation.c', 'junctions.c', 'mover.c', 'scene.c', 'simulator.c',
  'thesis-scenes.c')
