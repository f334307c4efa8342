core_sources += files('gp.c', 'kernel.c', 'linear.c', 'minimise.c', 'sgpus.c')
