core_sources += files(
  'assignment.c', 'gp.c', 'kernel.c', 'linear.c', 'low-rank.c', 'minimise.c', 'sgpus.c')
