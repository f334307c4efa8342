core_sources += files('gp.c', 'kernel.c', 'linear.c', 'low-rank.c', 'minimise.c', 'sgpus.c')
