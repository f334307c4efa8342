core_sources += files(
  'associator.c', 'background.c', 'blobs.c', 'box-filter.c', 'crowd.c', 'figure.c', 'illusions.c',
  'image.c', 'lighting.c', 'look.c', 'motion.c')
