core_sources += files(
  'habits.c', 'match.c', 'newcomers.c', 'object.c', 'repairer.c', 'swaps.c', 'sweep.c')
