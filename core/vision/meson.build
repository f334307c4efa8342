core_sources += files(
  'assignment.c', 'associator.c', 'background.c', 'blobs.c', 'box-filter.c', 'crowd.c', 'figure.c',
  'illusions.c', 'image.c', 'lighting.c', 'look.c', 'motion.c')
